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
// command was refused as typed. If flavoured is set, role-play may follow them,
// and is returned. It fails with the better of its own cause and the refusal.
func (c *Call) Rebind(command *Command, refusal error, flavoured bool) (flavour string, err error) {
	if command.Ready != nil && command.Ready(c) != nil {
		return "", refusal
	}
	_, unread := newBinder(c, command, c.Args).bind()
	whole, values, err := c.bindLoosely(command, c.Args)
	switch {
	case err == nil && slices.ContainsFunc(values, func(r reading) bool { return r.loose }):
		c.values = values
		return "", nil
	case unread == nil && !takesAnyWords(command):
		return "", refusal
	case unread != nil && whole != nil:
		refusal = err
	}
	if !flavoured {
		return "", refusal
	}
	for move, flavour := range phrasing.Flavours(c.Args) {
		b, values, err := c.bindLoosely(command, move)
		switch {
		case unread == nil && move == "" && parser.Unquote(flavour) != flavour:
			// It is a name in quotes.
		case err == nil && b.leadsOn():
			return "", refusal
		case err == nil:
			c.values = values
			return flavour, b.doubt(values, flavour)
		case b != nil && unread != nil:
			whole, refusal = nil, err
		}
	}
	return "", whole.withAdvice(refusal)
}

// takesAnyWords reports whether role-play would have been read as an argument. One that
// is not optional names something new, and must not lose a part of that name.
func takesAnyWords(command *Command) bool {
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
		if _, filled := given.of(arg); filled {
			continue
		}
		if meant := b.mentioned(arg, words); meant != "" {
			return Refusef("Is %s part of the move? If so, type %s %s", meant, line, strings.TrimSpace(cmp.Or(arg.After, leadIn(arg))+" "+Typed(meant)))
		}
	}
	return nil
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

// withAdvice shows how to mark role-play, if a refused command reads whole without its last words.
func (b *binder) withAdvice(refusal error) error {
	if b == nil || b.failureAt < 0 || b.failureAt >= len(b.words) {
		return refusal
	}
	start := b.failureAt
	for start > 0 && (b.words[start-1].IsFiller() || b.mayPass(start-1)) {
		start--
	}
	move, rest := strings.TrimRight(b.text[:b.words[start].Offset], " ,"), b.text[b.words[start].Offset:]
	if _, _, err := b.call.bindLoosely(b.command, move); err != nil || len(b.words)-start < 3 || phrasing.IsWith(b.words[start].Text) {
		return refusal
	}
	return Refusef("I do not follow %s. If it is role-play, put a dash before it: !%s", parser.Quote(rest), strings.Join(strings.Fields(b.command.Name+" "+move+" - "+parser.Shorten(rest, 60)), " "))
}
