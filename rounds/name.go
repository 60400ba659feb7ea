package rounds

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/parser"
)

const maxNameLength = 40

// reservedNames mean something else wherever a name could stand.
var reservedNames = []string{"fight", "all", None}

// CheckSpelling refuses a name that could not be typed back, or that another
// bot could take for a command at the start of a line.
func CheckSpelling(name string) error {
	first, _ := utf8.DecodeRuneInString(name)
	_, notNumber := strconv.Atoi(name)
	switch {
	case !strings.ContainsFunc(parser.Look(name), func(r rune) bool { return !unicode.IsMark(r) && r != ' ' }):
		return Refusef("A name needs at least one letter.")
	case utf8.RuneCountInString(name) > maxNameLength || len(name) > 3*maxNameLength:
		return Refusef("A name has at most %d letters. Choose a shorter one.", maxNameLength)
	case strings.ContainsAny(name, `"*=,`) || strings.Contains(name, " #"):
		return Refusef(`A name cannot hold " * = # or a comma. Leave that out.`)
	case strings.ContainsRune("!/.#@$%&+-~:;?'", first) || notNumber == nil:
		return Refusef("%s cannot be a name. Start it with a letter.", parser.Quote(name))
	case bracketedOpening.MatchString(name):
		return Refusef("%s would read as a note of mine. Start it with a letter.", parser.Quote(name))
	}
	return nil
}

// bracketedOpening matches a name such as "(By Cam) Cam".
var bracketedOpening = regexp.MustCompile(`^[(\[].*[)\]] `)

// CheckName refuses a name that a new sheet of a kind cannot have.
func (t *Table) CheckName(kind *Kind, name string) error {
	return t.checkName(kind, name, 0)
}

func (t *Table) checkName(kind *Kind, name string, self ID) error {
	// A sheet's name may hold a comma, and is then typed in quotes.
	if err := CheckSpelling(strings.ReplaceAll(name, ",", "")); err != nil {
		return err
	}
	if slices.Contains(reservedNames, parser.Look(name)) {
		return Refusef("%s has a meaning of its own in commands. Choose another name.", parser.Quote(name))
	}
	// Sheets of one name are all of kinds that share it, so one stands for the rest.
	for _, other := range t.firstTwo(nameIndex(name)) {
		if sheet := other.Head(); sheet.ID != self && (!kind.SharesName || !t.KindOf(other).SharesName) {
			return Refusef("The name %s is taken by %s. Choose another.", sheet.Name, article(sheet.Kind))
		}
	}
	look := parser.Look(name)
	for _, other := range slices.Concat(t.firstTwo(nameIndex(look)), t.firstTwo(byLook+look+"\x00")) {
		if sheet := other.Head(); sheet.ID != self && parser.Fold(sheet.Name) != parser.Fold(name) {
			return Refusef("That name looks the same as %s, which is %s. Choose another.", sheet.Name, article(sheet.Kind))
		}
	}
	return nil
}

func (t *Table) firstTwo(prefix string) []Record {
	all := t.lookUpIndex(prefix)
	if t.Secrets && len(all) < 2 {
		all = t.indexed(prefix)
	}
	return all[:min(2, len(all))]
}

// IsName reports whether a word is a sheet's name, or the first word of one.
func (t *Table) IsName(word string) bool {
	return len(t.visibleIDs(nameIndex(word))) > 0 || len(t.visibleIDs(byName+parser.Fold(word)+" ")) > 0
}

// FreeName returns a name that is as near to wanted as a new sheet's can be.
func (t *Table) FreeName(kind *Kind, wanted string) string {
	if CheckSpelling(wanted+strconv.Itoa(maxSheets)) != nil {
		wanted = "Player"
	}
	name := wanted
	for n := 2; t.CheckName(kind, name) != nil; n++ {
		name = wanted + strconv.Itoa(n)
	}
	return name
}

func rename(t *Table, r Record, a parser.Assignment) error {
	if a.Sign != 0 {
		return Refusef("A name is no number. Use name=.")
	}
	if err := t.checkName(t.KindOf(r), a.Value, r.Head().ID); err != nil {
		return err
	}
	t.Revise(r, func(s *Sheet) { s.Name = a.Value })
	return nil
}
