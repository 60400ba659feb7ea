package commands

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxCount = 500

// order is one //new, or one sheet of a pack.
type order struct {
	kind   *rounds.Kind
	name   string
	values []parser.Assignment
	// holders, if set, stand in for a missing for=.
	holders []rounds.Record
	// packed sheets are nobody's unless they say so.
	packed bool
}

// timesAfterName reads "Orc x5" as a count.
var timesAfterName = regexp.MustCompile(`^(.+) [x×](\d+)$`)

func spellNew(c *Context, text string) string {
	typed, rest, _ := strings.Cut(text, " ")
	kind, err := findKind(c.Game, strings.TrimRight(typed, ","))
	if err != nil {
		return text
	}
	return strings.TrimSpace(typed + " " + c.SpellFields(kind, rest))
}

// refusedNPCNote is set from a person's refused //new of an NPC until their next
// change. The powers that they paste after it must not go to someone else.
func refusedNPCNote(c *Context) notes.Note[bool] {
	return notes.At[bool](c.Log.Entry.Table, "making", "").Numbered(uint64(c.Speaker))
}

func noteRefusedNPC(c *Context, args string) {
	typed, _, _ := strings.Cut(args, " ")
	if kind, err := findKind(c.Game, typed); err == nil && kind.NPC {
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
	stem := strings.TrimRight(holder.Name, "0123456789")
	if stem != holder.Name && holder.Name != stem+"1" && c.IsName(stem+"1") {
		c.Sayf("Only %s has it. For the others, repeat the line with for=%s", holder.Name, rounds.Typed(stem+"*"))
	}
}

func newSheets(c *Context) error {
	kind, err := findKind(c.Game, c.Text(kindArg))
	if err != nil {
		return err
	}
	wanted := order{kind: kind, name: c.Text(newNameArg), values: c.Assignments(newValuesArg)}
	if match := timesAfterName.FindStringSubmatch(wanted.name); match != nil {
		wanted.name, wanted.values = match[1], append([]parser.Assignment{{Key: "count", Value: match[2]}}, wanted.values...)
	}
	_, holder := cutValue(wanted.values, "for")
	guessed := holder == "" && kind.SharesName && kind.HeldBy != nil && c.As == nil
	if guessed && refusedNPCNote(c).Read(c.Notes) {
		return rounds.Refusef("Your last NPC was refused, so I cannot tell whose this %s is. Make the NPC again, or add for=NAME.", kind.Name)
	}
	say := c.Reserve()
	made, err := makeSheets(c, wanted)
	if err != nil {
		return err
	}
	if len(made) == 1 {
		say("%s makes %s", c.Who(), describe(c.Table, made[0]))
		if guessed && kind.OnePerHolder {
			offerCrowd(c, made[0])
		}
		return nil
	}
	names := make([]string, len(made))
	for i, record := range made {
		names[i] = c.FullName(record)
	}
	say("%s makes %s (%s), each with %s.", c.Who(), rounds.Some(names, "and"), kind.Name, cmp.Or(c.Describe(made[0]), "the defaults"))
	return nil
}

func makeSheets(c *Context, o order) ([]rounds.Record, error) {
	keepSecret(c, nil, o.values)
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
	values, count := cutValue(values, "count")
	names, err := numbered(o.name, count)
	if err != nil {
		return nil, rounds.KeyError{Key: "count", Err: err}
	}

	if o.kind.OnePerHolder && count == "" {
		holders = lacking(c, holders, o.name)
	}
	if err := needRoom(c, len(names), holders); err != nil {
		return nil, err
	}
	var made []rounds.Record
	for _, blueprint := range o.blueprints(c, holders, values) {
		for _, blueprint.Name = range names {
			if err := c.CheckName(o.kind, blueprint.Name); err != nil {
				return nil, rounds.KeyError{Key: "name", Err: err}
			}
			record, err := c.Make(blueprint)
			if err == nil && o.kind.Charge != nil && !c.CM {
				err = o.kind.Charge(c.Table, record)
			}
			if err != nil {
				return nil, err
			}
			made = append(made, record)
		}
	}
	return made, nil
}

// lacking returns those of some holders that have nothing of a name, or all of
// them if none lacks it.
func lacking(c *Context, holders []rounds.Record, name string) []rounds.Record {
	without := slices.DeleteFunc(slices.Clone(holders), func(holder rounds.Record) bool {
		return slices.ContainsFunc(c.Held(holder.Head().ID), func(held rounds.Record) bool { return parser.Fold(held.Head().Name) == parser.Fold(name) })
	})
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
func (o order) blueprints(c *Context, holders []rounds.Record, values []parser.Assignment) []rounds.Blueprint {
	blueprints := slices.Repeat([]rounds.Blueprint{{Kind: o.kind.Name, Values: values}}, max(1, len(holders)))
	for i, holder := range holders {
		blueprints[i].Holder = holder.Head().ID
	}
	if _, given := cutValue(values, "player"); holders == nil && given == "" && !o.packed && !o.kind.CMOnly && (!o.kind.NPC || !c.CM) {
		blueprints[0].Player = c.Speaker
		if c.As != nil {
			blueprints[0].Player = c.Root(c.As).Player
		}
	}
	return blueprints
}

func numbered(name, count string) ([]string, error) {
	if count == "" {
		return []string{name}, nil
	}
	n, err := parser.Int(count, 1, maxCount)
	if err != nil {
		return nil, err
	}
	names := make([]string, n)
	for i := range names {
		names[i] = name + strconv.Itoa(i+1)
	}
	return names, nil
}

// findHolders returns whose the new sheets will be, or nil if they stand alone.
func (o order) findHolders(c *Context, name string) ([]rounds.Record, error) {
	kind, named := o.kind, o.holders
	if kind.HeldBy == nil {
		if name != "" || named != nil {
			return nil, rounds.Refusef("No %s belongs to another sheet. A CM gives one away with player=NICK.", kind.Name)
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

	if o.packed {
		return nil, rounds.Refusef("Say which %s it is for, with the key for.", wanted)
	}
	if c.Latest() == nil {
		return nil, rounds.Refusef("You have no character for that %s. Make one with !new %s NAME, or add for=NAME.", kind.Name, c.Game.Kinds[0].Name)
	}
	if holders := o.ableToHold(c, c.Latest(), c.Character()); holders != nil {
		return holders[:1], nil
	}
	return nil, rounds.Refusef("Say which %s it is for, with for=NAME.", wanted)
}

func (o order) ableToHold(c *Context, candidates ...rounds.Record) []rounds.Record {
	var holders []rounds.Record
	for _, r := range candidates {
		if r != nil && o.kind.StandIn != nil && !slices.Contains(o.kind.HeldBy, r.Head().Kind) {
			r = o.kind.StandIn(c.Table, r)
		}
		if r != nil && slices.Contains(o.kind.HeldBy, r.Head().Kind) && !slices.Contains(holders, r) {
			holders = append(holders, r)
		}
	}
	return holders
}
