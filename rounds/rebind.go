package rounds

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/parser"
)

// maxLooseWords bounds the work of a second reading, which may come after the budget is closed.
const maxLooseWords = 16

// Rebind reads a command's arguments a second time, as people put them, after the
// command was refused as typed. It returns any role-play that follows
// them. It fails with the better of its own cause and the refusal. With no
// refusal, the command is one that nobody typed so, and this reading goes first.
func (c *Call) Rebind(command *Command, refusal error, licence phrasing.Licence) (flavour string, err error) {
	if command.Ready != nil && command.Ready(c) != nil {
		return "", refusal
	}
	_, unread := newBinder(c, command, c.Args).bind()
	whole, values, err := c.bindLoosely(command, c.Args)
	switch {
	case err == nil && (refusal == nil || slices.ContainsFunc(values, func(r reading) bool { return r.loose })):
		c.values = values
		return "", nil
	case refusal == nil && whole == nil:
		return "", nil
	case refusal == nil:
		refusal, unread = err, err
	case unread == nil && !takesAnyWords(command):
		return "", refusal
	case unread != nil && whole != nil:
		refusal = err
	}
	if licence == phrasing.None {
		return "", refusal
	}
	for move, flavour := range phrasing.Flavours(c.Args) {
		b, values, err := c.bindLoosely(command, move)
		switch {
		case unread == nil && move == "" && parser.Unquote(flavour) != flavour:
			// It is a name in quotes.
		case unread == nil && !takesOptionalPhrase(command) && !strings.Contains(move, "="):
			// It may be a part of a new name.
		case err == nil && b.leadsOn():
			return "", refusal
		case err == nil:
			c.values = values
			return flavour, b.doubt(values, flavour)
		case b != nil && unread != nil:
			whole, refusal = nil, err
		}
	}
	return whole.cutUnmarked(refusal, licence)
}

// takesAnyWords reports whether role-play would have been read as an argument.
func takesAnyWords(command *Command) bool {
	return takesOptionalPhrase(command) || slices.ContainsFunc(command.Args, func(arg *Arg) bool { return arg.Form == Assignments })
}

func takesOptionalPhrase(command *Command) bool {
	return slices.ContainsFunc(command.Args, func(arg *Arg) bool { return arg.Form == Phrase && arg.Optional })
}

// bindLoosely returns no binder for a text that is too long.
func (c *Call) bindLoosely(command *Command, text string) (*binder, values, error) {
	b := newBinder(c, command, text)
	if len(b.words) > maxLooseWords {
		return nil, nil, errOtherForm
	}
	b.loose = true
	values, err := b.bind()
	return b, values, err
}

// leadsOn reports whether the last word calls for a name after it, as "with" does.
func (b *binder) leadsOn() bool {
	last := len(b.words) - 1
	return last >= 0 && (b.words[last].IsFiller() || !b.words[last].Quoted && phrasing.IsWith(b.words[last].Text))
}

// doubt refuses role-play that may have been meant to fill an empty argument, or to be a command.
func (b *binder) doubt(given values, flavour string) error {
	inCharacter := parser.Fold(phrasing.WithoutAsides(flavour))
	line := speech.Command(b.command.Name) + strings.TrimRight(" "+b.text, " ")
	if _, _, second := phrasing.AfterProse(". "+inCharacter, []string{"!", "//"}); second {
		return Refusef("Give one command on a line. Type %s first.", line)
	}
	words := strings.FieldsFunc(inCharacter, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for _, arg := range b.command.Args {
		if _, filled := given.of(arg); filled || arg.Form == Keyword && phrasing.IsInCharacter(flavour) {
			continue
		}
		if meant := b.mentioned(arg, words); meant != "" {
			return Refusef("If %s is part of the move, type %s %s", meant, line, strings.TrimSpace(cmp.Or(arg.After, leadIn(arg))+" "+Typed(meant)))
		}
	}
	if !phrasing.IsInCharacter(flavour) && b.isAfterthought(given, words) {
		return Refusef("Does %s change the move? If so, type it again as you mean it. If not, type %s", parser.Quote(flavour), line)
	}
	return nil
}

// isAfterthought reports whether some words only name another target, power or move, as "no wait, Blast" does.
func (b *binder) isAfterthought(given values, words []string) bool {
	named := strings.Join(slices.DeleteFunc(slices.Clone(words), phrasing.Corrects), " ")
	for _, arg := range b.command.Args {
		chosen, _ := given.of(arg)
		isOther := func(r Record) bool { return parser.Fold(r.Head().Name) == named && !slices.Contains(chosen.records, r) }
		if arg.Form == Name && slices.ContainsFunc(b.scope(arg).among, isOther) {
			return true
		}
	}
	return b.namesOtherMove([]string{named})
}

func (b *binder) namesOtherMove(words []string) bool {
	return slices.ContainsFunc(b.call.Game.Commands, func(command *Command) bool {
		return command != b.command && command.Verbs != nil && slices.Contains(words, command.Name)
	})
}

func leadIn(arg *Arg) string {
	if arg.Form == Name && arg.Implied == nil {
		return "with"
	}
	return ""
}

// mentioned returns what some words name or nearly name, of all that an argument could take.
func (b *binder) mentioned(arg *Arg, words []string) string {
	if arg.Form == Keyword && slices.Contains(words, arg.Name) {
		return arg.Name
	}
	if arg.Form != Name {
		return ""
	}
	var usual Record
	if arg.Implied != nil {
		usual = arg.Implied(b.call)
	}
	text, suspects := " "+strings.Join(words, " ")+" ", words
	if len(words) > 1 {
		suspects = nil // In a sentence, only the word after "with" is likely to be a typo.
		for i := 1; i < len(words); i++ {
			if phrasing.IsWith(words[i-1]) || phrasing.IsArticle(words[i-1]) {
				suspects = append(suspects, words[i])
			}
		}
	}
	for _, r := range b.scope(arg).among {
		name := r.Head().Name
		_, typos := parser.Nearest(name, suspects[:min(len(suspects), maxNameWords)])
		if (strings.Contains(text, " "+parser.Fold(name)+" ") || typos == 1 && len(name) > 3) && r != usual && r != b.call.Character() && r.Head().ID != 0 {
			return name
		}
	}
	return ""
}

// cutUnmarked takes the words from where a command fails to read for role-play, if they
// could change nothing about the move. If they might, it shows how to mark them.
func (b *binder) cutUnmarked(refusal error, licence phrasing.Licence) (flavour string, err error) {
	const leastWords = 2 // And one more where they could be a name that is misspelt.
	if b == nil || b.failureAt < 0 || b.failureAt >= len(b.words) {
		return "", refusal
	}
	start := b.failureAt
	// In "her in the arm", the pronoun is the target.
	for start > 0 && !phrasing.IsPlace(b.words[start].Text) && (b.words[start-1].IsFiller() || b.mayPass(start-1)) {
		start--
	}
	first := b.words[start]
	move, rest := strings.TrimRight(b.text[:first.Offset], " ,"), b.text[first.Offset:]
	shorter, values, err := b.call.bindLoosely(b.command, move)
	isShort := len(b.words)-start < leastWords || len(b.words)-start == leastWords && b.command.Args != nil
	addsOn := first.AfterComma || parser.Fold(first.Text) == "and"
	switch {
	case err != nil || phrasing.IsWith(first.Text) && b.lacksChoice(b.filledBy(values)) || isShort && !addsOn:
		return "", refusal
	case isShort || strings.ContainsAny(rest, "0123456789("):
		return "", Refusef("%s Role-play needs a dash before it.", Spoken(refusal))
	}
	runsOn := licence == phrasing.Unmarked && b.command.Verbs != nil && !phrasing.Explains(first.Text)
	if runsOn && shorter.isSettled(values, strings.Fields(parser.Fold(rest))) {
		b.call.values = values
		return rest, nil
	}
	if err := shorter.doubt(values, rest); err != nil {
		return "", err
	}
	line := strings.Join(strings.Fields(b.command.Name+" "+move+" - "+parser.Shorten(rest, 60)), " ")
	return "", Refusef("I do not follow %s. If it is role-play, put a dash before it: !%s", parser.Quote(rest), line)
}

// isSettled reports whether a move leaves nothing to choose, and some more words name no other target or command.
func (b *binder) isSettled(given values, words []string) bool {
	saysOnlyWhere := phrasing.IsPlace(words[0]) && !slices.ContainsFunc(words, phrasing.IsWith)
	if b.lacksChoice(b.filledBy(given)) && !saysOnlyWhere || slices.ContainsFunc(b.command.Args, func(arg *Arg) bool { return b.mentioned(arg, words) != "" }) {
		return false
	}
	// "defend poor Bob" is not what defend does.
	if b.command.Args == nil && slices.ContainsFunc(words, b.call.IsName) {
		return false
	}
	return !b.namesOtherMove(words) && !strings.ContainsAny(strings.Join(words, ""), "!?=0123456789")
}

// filledBy returns a report of whether some values hold an argument.
func (b *binder) filledBy(given values) func(arg int) bool {
	return func(arg int) bool { _, ok := given.of(b.command.Args[arg]); return ok }
}
