package commands

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// inWords are fields as people say them: "2d6 damage", "heals 2d4", "costs 2", "50 hp".
var inWords = []struct {
	field   string
	said    *regexp.Regexp
	spelled string
}{
	{"damage", regexp.MustCompile(` (?:deals |does )?(\d+(?:d\d\S*)?) (?:damage|dmg)(,|$| \pL)`), " damage=$1$2"},
	{"damage", regexp.MustCompile(` deals (\d)`), " damage=$1"},
	{"heal", regexp.MustCompile(` heals (?:for )?(\d\S*)(?: hp| health)?`), " heal=$1"},
	{"cost", regexp.MustCompile(` costs (\d+)(?: stamina)?`), " cost=$1"},
	{"hp", regexp.MustCompile(` (?:with |has )?\(?(\d+) (?i:hp|health)\)?(,|$| \pL)`), " hp=$1$2"},
	{"hp", regexp.MustCompile(` \((?i:hp|health):? (\d+)\)`), " hp=$1"},
}

// spellInWords leaves alone all from the first quote or assignment on.
func spellInWords(c *Context, kind *rounds.Kind, text string) string {
	end := len(text)
	if at := strings.IndexAny(text, `"=`); at >= 0 {
		end = max(0, strings.LastIndexByte(strings.TrimRight(text[:at], " +-"), ' '))
	}
	words := text[:end]
	for _, form := range inWords {
		if !form.said.MatchString(words) {
			continue
		}
		if _, err := c.Field(kind, form.field); err == nil {
			words = form.said.ReplaceAllString(words, form.spelled)
		}
	}
	return words + text[end:]
}

// wordReader is an Engine in which a bare word can be a field's value, as "area" is.
type wordReader interface {
	FieldOfWord(kind, word string) string
}

// spellBareWords gives such words their keys, where they follow a name and only fields follow them.
func spellBareWords(c *Context, kind *rounds.Kind, text string) string {
	reader, ok := c.Game.Engine.(wordReader)
	if !ok {
		return text
	}
	words, endsField := parser.Words(text), true
	for i := len(words) - 1; i > 0; i-- {
		word, before := words[i], text[:words[i].Offset]
		key := reader.FieldOfWord(kind.Name, word.Text)
		if key != "" && endsField && !word.Quoted && !isWithinValue(c, kind, before) {
			text = before + key + "=" + text[word.Offset:]
		}
		endsField = parser.StartsAssignment(text[word.Offset:]) || endsField && word.IsFiller()
	}
	return text
}

var lastKey = regexp.MustCompile(`(\pL\w*) ?[-+]?=( ?[^=]*)$`)

// isWithinValue reports whether the word after a text would be a value, or a part of one that may have several words.
func isWithinValue(c *Context, kind *rounds.Kind, before string) bool {
	parts := lastKey.FindStringSubmatch(before)
	if parts == nil {
		return false
	}
	field, err := c.Field(kind, parser.Fold(parts[1]))
	return strings.TrimSpace(parts[2]) == "" || err != nil || field.Prose && !strings.HasPrefix(strings.TrimSpace(parts[2]), `"`)
}

// needOneValueEach refuses "area auto", of which the second would win in silence.
func needOneValueEach(c *Context, kind *rounds.Kind, values []parser.Assignment) error {
	reader, ok := c.Game.Engine.(wordReader)
	for i, value := range values {
		_, other := cutValue(values[i+1:], value.Key)
		if ok && other != "" && other != value.Value && reader.FieldOfWord(kind.Name, other)+reader.FieldOfWord(kind.Name, value.Value) != "" {
			return rounds.Refusef("%s and %s are both its %s. Keep one, or put the name in quotes.", parser.Quote(value.Value), parser.Quote(other), value.Key)
		}
	}
	return nil
}

var countedDice = regexp.MustCompile(`^\d+[dD]\d+([-+]\d+)?$`)

// noteTermInName says how to mend a new sheet whose name ends in what may be a term without its "=".
func noteTermInName(c *Context, made rounds.Record, given []parser.Assignment) {
	words := strings.Fields(made.Head().Name)
	if i := slices.IndexFunc(words, countedDice.MatchString); i > 0 {
		if _, err := c.Field(c.KindOf(made), "damage"); err == nil {
			c.Sayf("%s is part of the name. If you meant its damage, type !set %s name=%s damage=%s",
				parser.Quote(words[i]), rounds.Typed(c.FullName(made)), rounds.Typed(strings.Join(words[:i], " ")), words[i])
			return
		}
	}
	for i := max(1, len(words)-2); i < len(words); i++ {
		field, err := c.Field(c.KindOf(made), words[i])
		if err != nil || !field.Strict || field.Prose || i+1 < len(words) && !strings.ContainsAny(words[i+1], "0123456789") {
			continue
		}
		_, damage := cutValue(given, "damage")
		value := strings.Join(words[i+1:], "")
		switch {
		case value == "" && slices.Contains(field.Options, "yes"):
			value = "yes"
		case value == "" && damage != "" && !strings.Contains(c.Log.Entry.Line, "damage"):
			value = damage + " damage=" + rounds.None
		case value == "":
			return
		}
		c.Sayf("%s is part of the name, since a term needs its =. If you meant the term, type !set %s name=%s %s=%s",
			parser.Quote(words[i]), rounds.Typed(c.FullName(made)), rounds.Typed(strings.Join(words[:i], " ")), words[i], value)
		return
	}
}

// isOnlyAName reports whether the first word after //new starts a character's name,
// and is no attempt at a kind or a command.
func isOnlyAName(c *Context, first, rest string) bool {
	var kinds []string
	for _, game := range c.Settings.Games() {
		for _, kind := range game.Kinds {
			kinds = append(append(kinds, kind.Name), kind.Aliases...)
		}
	}
	for _, kind := range c.Kinds() {
		kinds = append(kinds, kind.Name)
	}
	_, typos := parser.Nearest(first, kinds)
	_, isCommand := c.catalog.find(first, c.Game)
	// In "spell Fireball", the word in lower case is meant for a kind.
	labels := first == strings.ToLower(first) && !strings.HasPrefix(first, `"`) && rest != "" && !parser.StartsAssignment(rest)
	playable := slices.ContainsFunc(c.Game.Kinds, func(k *rounds.Kind) bool { return k.Playable })
	return playable && first != "" && typos > min(1, len(first)/4) && !isCommand && !labels && !parser.StartsAssignment(first+" "+rest)
}

var renamedArg = &rounds.Arg{Name: "NAME to NEW", Form: rounds.Text}

func renameCommand() *Command {
	return &Command{
		Name: "rename", Args: []*rounds.Arg{renamedArg}, EditsSheets: true,
		Summary:  "Gives a sheet another name, as !set NAME name=NEW does.",
		Examples: []string{"rename Bolt to Zap"},
		Uses:     []Use{{Reach: table.Inherited, Run: rename}},
	}
}

func rename(c *Context) error {
	text := c.Text(renamedArg)
	// Either name may hold a "to" too, so the first that follows a sheet's name is taken.
	for at := range len(text) {
		if !strings.HasPrefix(text[at:], " to ") {
			continue
		}
		old := parser.Unquote(text[:at])
		if len(c.Called(old[strings.LastIndex(old, ".")+1:])) > 0 || !strings.Contains(text[at+1:], " to ") {
			edit, _ := c.catalog.find(`set "`+old+`" name="`+parser.Unquote(text[at+len(" to "):])+`"`, c.Game)
			return edit.Plan(c).Carry(c)
		}
	}
	return rounds.Refusef("Give both names, as in !rename Bolt to Zap")
}
