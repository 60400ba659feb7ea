package commands

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/reading"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxCount = 500

// sheetOrder asks for new sheets: those of one //new, or of one row of a pack.
type sheetOrder struct {
	kind   *rounds.Kind
	name   string
	values []parser.Assignment
	// holders, if set, stand in for a missing for=.
	holders []rounds.Record
	// ownerless sheets are nobody's unless they say so.
	ownerless bool
	// public keeps what is made in private from being secret.
	public bool
}

// timesAfterName reads "Orc x5" as a count.
var timesAfterName = regexp.MustCompile(`^(.+) [x×](\d+)$`)

func spellNew(c *Context, text string) string {
	typed, rest, _ := strings.Cut(text, " ")
	kind := c.KindCalled(parser.Fold(strings.TrimRight(typed, ",")))
	if usual := c.traits().Words.Kinds[typed]; kind == nil && usual != "" && rest != "" {
		kind, typed = c.Game.Kind(usual), usual
	}
	if kind == nil && isOnlyAName(c, typed, rest) {
		if kind, _ = lists.Find(c.Game.Kinds, func(k *rounds.Kind) bool { return k.Playable }); kind != nil {
			typed, rest = kind.Name, text
		}
	}
	if kind == nil {
		return text
	}
	return strings.TrimSpace(typed + " " + reading.NewSheet(c.Table, kind, rest))
}

// isOnlyAName reports whether the first word after //new starts a character's name,
// and is no attempt at a kind or a command.
func isOnlyAName(c *Context, first, rest string) bool {
	kinds := kindNames(c.Kinds())
	for _, game := range c.Settings.Games() {
		for _, kind := range game.Kinds {
			kinds = append(append(kinds, kind.Name), kind.Aliases...)
		}
	}
	_, typos := parser.Nearest(first, kinds)
	_, isCommand := c.catalog.find(first, c.Game)
	// In "spell Fireball", the word in lower case is meant for a kind.
	labels := first == strings.ToLower(first) && !strings.HasPrefix(first, `"`) && rest != "" && !parser.StartsAssignment(rest)
	return first != "" && typos > min(1, len(first)/4) && !isCommand && !labels && !parser.StartsAssignment(first+" "+rest)
}

// refusedNPCNote is set from a person's refused //new of an NPC until their next
// change. The sheets that they paste after it must not go to someone else.
func refusedNPCNote(c *Context) notes.Note[bool] {
	return notes.At[bool](c.Log.Entry.Table, "making", "").Numbered(uint64(c.Speaker))
}

func noteRefusedNPC(c *Context, args string) {
	typed, _, _ := strings.Cut(args, " ")
	if kind, err := findKind(c.Table, typed); err == nil && kind.NPC {
		refusedNPCNote(c).Write(c.Notes, true)
	}
}

func forgetRefusedNPC(c *Context) {
	if refusedNPCNote(c).Read(c.Notes) {
		refusedNPCNote(c).Erase(c.Notes)
	}
}

// offerCrowd says how to give the rest of a crowd what only its last has got.
func offerCrowd(c *Context, made rounds.Record) {
	holder := c.Sheet(made.Head().Holder).Head()
	stem := stem(holder.Name)
	if stem != holder.Name && holder.Name != stem+"1" && c.IsName(stem+"1") {
		c.Sayf("Only %s has it. For the others, repeat the line with for=%s", holder.Name, rounds.Typed(stem+"*"))
	}
}

func newSheets(c *Context) error {
	kind, err := findKind(c.Table, c.Text(kindArg))
	if err != nil {
		return err
	}
	wanted := sheetOrder{kind: kind, name: c.Text(newNameArg), values: c.Assignments(newValuesArg)}
	if err := reading.NeedOneValueEach(c.Table, kind, wanted.values); err != nil {
		return err
	}
	if match := timesAfterName.FindStringSubmatch(wanted.name); match != nil && !hasCountField(c, kind) {
		wanted.name, wanted.values = match[1], append([]parser.Assignment{{Key: "count", Value: match[2]}}, wanted.values...)
	}
	if name, rest, _ := strings.Cut(wanted.name, ", "); strings.Count(rest, " ") > 1 && !strings.Contains(rest, ",") && !c.Quoted(newNameArg) {
		return rounds.Refusef(`Words alone do nothing in a game, but I can keep them: !new %s %s about="%s". !help %[1]s lists what it can do.`, kind.Name, name, rest)
	}
	if kind.SharesName && strings.Count(wanted.name, " ") > 4 && c.CheckName(kind, wanted.name) != nil {
		return rounds.Refusef("That is too long for a name, and words alone do nothing in a game. Give a name and then fields, as in damage=2d6. !help %s lists them.", kind.Name)
	}
	if strings.Contains(wanted.name, ",") && !c.Quoted(newNameArg) {
		return rounds.Refusef(`A name with a comma needs quotes, as in !new %s "%s". For several sheets, give a line for each.`, kind.Name, wanted.name)
	}
	guessed := valueOf(wanted.values, "for") == "" && kind.SharesName && kind.HeldBy != nil && c.As == nil
	if guessed && refusedNPCNote(c).Read(c.Notes) {
		return rounds.Refusef("Your last NPC was refused, so I cannot tell whose this %s is. Make the NPC again, or add for=NAME.", kind.Name)
	}
	return makeAndTell(c, wanted, guessed)
}

// makeAndTell makes the sheets of an order. guessed is set if nobody said whose they are.
func makeAndTell(c *Context, wanted sheetOrder, guessed bool) error {
	kind, say := wanted.kind, c.Reserve()
	made, err := makeSheets(c, wanted)
	if err != nil {
		return err
	}
	c.Unveiled = c.Private
	if len(made) == 1 {
		say("%s makes %s", c.Who(), strings.TrimSpace(describe(c.Table, made[0])+" "+explanation(c, made[0], wanted.values)))
		if c.Has(newNameArg) && !c.Quoted(newNameArg) {
			reading.NoteFieldInName(c.Table, made[0], c.Log.Entry.Line, wanted.values)
		}
		if kind.NPC && !c.CM {
			noteNowPlayed(c, made[0])
		}
		if guessed && kind.OnePerHolder && made[0].Head().Holder != 0 {
			offerCrowd(c, made[0])
		}
		return nil
	}
	names := withHealth(c, made)
	if !slices.Equal(names, lists.Map(made, c.FullName)) || !made[0].Head().Secret && !isKnown(c, made[0]) {
		say("%s makes %s (%s).", c.Who(), rounds.Some(names, "and"), kind.Name)
		return nil
	}
	say("%s makes %s (%s), each with %s.", c.Who(), rounds.Some(names, "and"), kind.Name, cmp.Or(c.Describe(made[0]), "the defaults"))
	return nil
}

// explanation says in plain words what a player has made, where its fields alone could mislead them.
func explanation(c *Context, made rounds.Record, given []parser.Assignment) string {
	isTerm := func(a parser.Assignment) bool {
		field, err := c.Field(c.KindOf(made), a.Key)
		return err == nil && field.Quiet && (field.Strict || field.Name == "heal") && !field.Prose
	}
	if c.CM || c.Root(made).Hidden || len(given) > 0 && !slices.ContainsFunc(given, isTerm) {
		return ""
	}
	return c.engine().Explain(c.Table, made)
}

func noteNowPlayed(c *Context, npc rounds.Record) {
	if own := lists.First(c.Owned(c.Speaker), func(r rounds.Record) bool { return !c.KindOf(r).NPC }); own != nil {
		c.Sayf("You now play %s, and what you make next is its own. When it is ready, type !be %s", npc.Head(), rounds.Typed(own.Head().Name))
	}
}

func makeSheets(c *Context, o sheetOrder) ([]rounds.Record, error) {
	withholdLineIfHidden(c, nil, o.values)
	values, holderName := cutValue(o.values, "for")
	if holderName == "" && o.kind.HolderField != "" {
		values, holderName = cutValue(values, o.kind.HolderField)
	}
	if !c.CM && o.kind.CMOnly {
		return nil, onlyCMs(o.kind)
	}
	holders, err := o.findHolders(c, holderName)
	if err != nil {
		return nil, rounds.KeyError{Key: "for", Err: err}
	}
	if err := needEditor(c, edit{kind: o.kind, touches: holders, values: values}); err != nil {
		return nil, err
	}
	var count string
	if o.ownerless || !hasCountField(c, o.kind) {
		values, count = cutValue(values, "count")
	}
	names, err := o.numbered(c, count, holders)
	if err != nil {
		return nil, err
	}

	if o.kind.OnePerHolder && count == "" {
		holders = lacking(c, holders, o.name)
	}
	if err := needRoom(c, len(names), holders); err != nil {
		return nil, err
	}
	values, hitDice, err := readHealth(c, values)
	if err != nil {
		return nil, err
	}
	if hitDice != nil {
		// The work is charged in advance, since a line that has drawn a die is never refused as too much.
		c.Budget.Spend(budget.Record * budget.Work(8*len(names)*max(1, len(holders))))
	}
	var made []rounds.Record
	for _, blueprint := range o.blueprints(c, holders, values) {
		for _, blueprint.Name = range names {
			record, err := o.makeOne(c, blueprint, hitDice)
			if err != nil {
				return nil, err
			}
			made = append(made, record)
		}
	}
	return made, nil
}

func (o sheetOrder) makeOne(c *Context, blueprint rounds.Blueprint, hitDice *dice.Expr) (rounds.Record, error) {
	if err := c.CheckName(o.kind, blueprint.Name); err != nil {
		return nil, rounds.KeyError{Key: "name", Err: err}
	}
	if hitDice != nil {
		health, err := rollHealth(c, *hitDice, blueprint.Secret || c.Private || c.Log.Entry.Secret)
		if err != nil {
			return nil, err
		}
		blueprint.Values = append([]parser.Assignment{health}, blueprint.Values...)
	}
	record, err := c.Make(blueprint)
	if err != nil || c.CM {
		return record, err
	}
	withdrawApproval(c, record)
	if o.kind.Charge != nil {
		err = o.kind.Charge(c.Table, record)
	}
	return record, err
}

// lacking returns those of some holders that have nothing of a name, or all of
// them if none lacks it.
func lacking(c *Context, holders []rounds.Record, name string) []rounds.Record {
	isNamed := func(held rounds.Record) bool { return sameName(held.Head().Name, name) }
	without := lists.Filter(holders, func(holder rounds.Record) bool { return !slices.ContainsFunc(c.Holdings(holder), isNamed) })
	if len(without) == 0 {
		return holders
	}
	return without
}

// needRoom refuses sheets that the game, or their maker's quota, has no room for.
func needRoom(c *Context, each int, holders []rounds.Record) error {
	more := each * max(1, len(holders))
	if c.Quotas != nil && !c.CM && c.MadeBy(c.Speaker)+more > people.Sheets {
		return rounds.Refusef("A player may make %d sheets here, and you have made %d. !delete some, or ask a CM.", people.Sheets, c.MadeBy(c.Speaker))
	}
	return c.NeedRoom(more)
}

// blueprints returns one for each holder, or one that stands alone.
func (o sheetOrder) blueprints(c *Context, holders []rounds.Record, values []parser.Assignment) []rounds.Blueprint {
	secret, notSaid := parser.Flag(valueOf(values, "secret"))
	secret = secret || notSaid != nil && c.Private && c.CM && !o.public
	blueprints := slices.Repeat([]rounds.Blueprint{{Kind: o.kind.Name, Values: values, Secret: secret}}, max(1, len(holders)))
	for i, holder := range holders {
		blueprints[i].Holder = holder.Head().ID
		if c.traits().HasTurns && c.InFight(holder) {
			blueprints[i].Secret = false // What a fighter has is in play.
		}
	}
	staysNobodys := o.ownerless || o.kind.CMOnly || o.kind.HeldBy != nil || o.kind.NPC && c.CM
	if holders == nil && valueOf(values, "player") == "" && !staysNobodys {
		blueprints[0].Player = c.Speaker
		if c.As != nil {
			blueprints[0].Player = c.Root(c.As).Player
		}
	}
	return blueprints
}

// stem returns a name without its number.
func stem(name string) string {
	return cmp.Or(strings.TrimRight(name, "0123456789"), name)
}

// numbered returns the names of an order's sheets. Numbers carry on from the highest that is in use.
func (o sheetOrder) numbered(c *Context, count string, holders []rounds.Record) ([]string, error) {
	if count == "" {
		return []string{o.name}, nil
	}
	highest := 0
	for _, other := range c.StartingWith(o.name) {
		sameHolder := slices.ContainsFunc(holders, func(r rounds.Record) bool { return r.Head().ID == other.Head().Holder })
		number, err := parser.Int(strings.TrimPrefix(parser.Fold(other.Head().Name), parser.Fold(o.name)), 1, rounds.MaxAmount)
		if err == nil && (!o.kind.SharesName || sameHolder || holders == nil) {
			highest = max(highest, number)
		}
	}
	return numberedFrom(o.name, highest+1, count)
}

func numberedFrom(name string, first int, count string) (names []string, err error) {
	n, err := parser.Int(count, 1, maxCount)
	if err != nil {
		return nil, rounds.KeyError{Key: "count", Err: err}
	}
	for i := range n {
		names = append(names, name+strconv.Itoa(first+i))
	}
	return names, nil
}

// findHolders returns whose the new sheets will be, or nil if they stand alone.
func (o sheetOrder) findHolders(c *Context, name string) ([]rounds.Record, error) {
	kind, named := o.kind, o.holders
	if kind.HeldBy == nil {
		if name != "" || named != nil {
			return nil, rounds.Refusef("No %s belongs to another sheet. A CM gives one away with player=NICK.", kind.Name)
		}
		return nil, nil
	}
	if nowhere := c.traits().Fields.Nowhere; nowhere != "" && kind.SharesName && parser.Fold(name) == nowhere && len(c.Called(name)) == 0 {
		if !c.CM {
			return nil, rounds.Refusef("Only a CM makes things for the %s. Ask one.", nowhere)
		}
		return nil, nil
	}
	if name != "" {
		var err error
		if named, err = c.Find(name); err != nil {
			return nil, err
		}
	}
	wanted := rounds.Series(kind.HeldBy, "or")
	if named != nil {
		if holders := o.ableToHold(c, named...); holders != nil {
			return holders, nil
		}
		return nil, rounds.Refusef("%s is no %s, and can have no %s. Give another for=.", named[0].Head().Name, wanted, kind.Name)
	}

	if kind.Loose && c.CM && c.As == nil {
		return nil, nil
	}
	if o.ownerless {
		return nil, rounds.Refusef("Say which %s it is for, with the key for.", wanted)
	}
	if c.Latest() == nil {
		return nil, rounds.Refusef("You have no character for that %s. Type !new %s %s first, or add for=NAME.", kind.Name, c.Game.Kinds[0].Name, c.FreeName(c.Game.Kinds[0], c.Who()))
	}
	if holders := o.ableToHold(c, c.Latest(), c.Character()); holders != nil {
		return holders[:1], nil
	}
	return nil, rounds.Refusef("Say which %s it is for, with for=NAME.", wanted)
}

func (o sheetOrder) ableToHold(c *Context, candidates ...rounds.Record) []rounds.Record {
	var holders []rounds.Record
	for _, r := range candidates {
		if r != nil && o.kind.StandIn != nil && !slices.Contains(o.kind.HeldBy, r.Head().Kind) {
			r = o.kind.StandIn(c.Table, r)
		}
		if r != nil && slices.Contains(o.kind.HeldBy, r.Head().Kind) {
			holders = lists.AppendNew(holders, r)
		}
	}
	return holders
}

// hasCountField holds for a system's sheets, if count is one of their numbers and not how many to make.
func hasCountField(c *Context, kind *rounds.Kind) bool {
	return c.traits().System != nil && slices.ContainsFunc(c.Fields(kind), func(f *rounds.Field) bool { return f.Name == "count" })
}
