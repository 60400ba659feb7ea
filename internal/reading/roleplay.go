package reading

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// leadsOn reports whether the last word calls for a name after it, as "with" does.
func (t *tidied) leadsOn() bool {
	if len(t.words) == 0 {
		return false
	}
	last := t.words[len(t.words)-1]
	return last.IsFiller() || !last.Quoted && phrasing.IsWith(last.Text)
}

// doubt refuses role-play that may have been meant to fill an empty argument, or to be a command.
func (t *tidied) doubt(flavour string) error {
	inCharacter := parser.Fold(phrasing.WithoutAsides(flavour))
	line := speech.Command(t.command.Name) + strings.TrimRight(" "+t.typed, " ")
	if _, _, second := phrasing.AfterProse(". "+inCharacter, []string{"!", "//"}); second {
		return rounds.Refusef("Give one command on a line. Type %s first.", line)
	}
	words := strings.FieldsFunc(inCharacter, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for _, arg := range t.command.Args {
		if t.values.Has(arg) || arg.Form == rounds.Keyword && phrasing.IsInCharacter(flavour) {
			continue
		}
		if meant := t.mentioned(arg, words); meant != "" {
			addition := strings.TrimSpace(cmp.Or(arg.After, leadIn(arg)) + " " + rounds.Typed(meant))
			return rounds.Refusef("If %s is part of the move, type %s %s", meant, line, addition)
		}
	}
	if !phrasing.IsInCharacter(flavour) && t.isAfterthought(words) {
		return rounds.Refusef("Does %s change the move? If so, type it again as you mean it. If not, type %s",
			parser.Quote(flavour), line)
	}
	return nil
}

func leadIn(arg *rounds.Arg) string {
	if arg.Form == rounds.Name && arg.Implied == nil {
		return "with"
	}
	return ""
}

// isAfterthought reports whether some words only name another target, power or move, as "no wait, Blast" does.
func (t *tidied) isAfterthought(words []string) bool {
	named := strings.Join(slices.DeleteFunc(slices.Clone(words), phrasing.Corrects), " ")
	for _, arg := range t.command.Args {
		for _, r := range t.among(arg) {
			if parser.Fold(r.Head().Name) == named && !slices.Contains(t.values.Sheets(arg), r) {
				return true
			}
		}
	}
	return t.namesOtherMove([]string{named})
}

func (r *reader) namesOtherMove(words []string) bool {
	return slices.ContainsFunc(r.call.Game.Commands, func(command *rounds.Command) bool {
		return command != r.original && command.Verbs != nil && slices.Contains(words, command.Name)
	})
}

// mentioned returns what some words name or nearly name, of all that an argument could take.
func (r *reader) mentioned(arg *rounds.Arg, words []string) string {
	if arg.Form == rounds.Keyword && slices.Contains(words, arg.Name) {
		return arg.Name
	}
	var usual rounds.Record
	if arg.Implied != nil {
		usual = arg.Implied(r.call)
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
	for _, sheet := range r.among(arg) {
		name := sheet.Head().Name
		_, typos := parser.Nearest(name, suspects[:min(len(suspects), maxNameWords)])
		isNamed := strings.Contains(text, " "+parser.Fold(name)+" ") || typos == 1 && len(name) > 3
		if isNamed && sheet != usual && sheet != r.call.Character() && sheet.Head().ID != 0 {
			return name
		}
	}
	return ""
}

// cutUnmarked takes the words from where a command fails to read for role-play, if they
// could change nothing about the move. If they might, it shows how to mark them.
func (t *tidied) cutUnmarked(refusal error, allowed RolePlay) (Reading, error) {
	const leastWords = 2 // And one more where they could be a name that is misspelt.
	start := t.stuck
	// In "her in the arm", the pronoun is the target.
	for start > 0 && !phrasing.IsPlace(t.words[start].Text) && (t.words[start-1].IsFiller() || t.addsNothing(start-1)) {
		start--
	}
	first, left := t.words[start], len(t.words)-start
	move, rest := t.tidy(strings.TrimRight(t.typed[:first.Offset], " ,")), t.typed[first.Offset:]
	isShort := left < leastWords || left == leastWords && t.command.Args != nil
	addsOn := first.AfterComma || parser.Fold(first.Text) == "and"
	switch {
	case move.err == nil && phrasing.IsWith(first.Text) && move.lacksChoice() && left >= leastWords && rest == strings.ToLower(rest) && move.doubt(rest) == nil:
		return Reading{}, rounds.Refusef("%s If it is only role-play, put a dash before it: !%s", rounds.Spoken(refusal), move.dashed(rest))
	case move.err != nil || phrasing.IsWith(first.Text) && move.lacksChoice() || isShort && !addsOn:
		return Reading{}, refusal
	case isShort || strings.ContainsAny(rest, "0123456789("):
		return Reading{}, rounds.Refusef("%s Role-play needs a dash before it.", rounds.Spoken(refusal))
	}
	runsOn := allowed == Unmarked && t.command.Verbs != nil && !phrasing.Explains(first.Text)
	if runsOn && move.isSettled(strings.Fields(parser.Fold(rest))) {
		return Reading{move.text, rest}, nil
	}
	if err := move.doubt(rest); err != nil {
		return Reading{}, err
	}
	return Reading{}, rounds.Refusef("I do not follow %s. If it is role-play, put a dash before it: !%s", parser.Quote(rest), move.dashed(rest))
}

// dashed returns the command with some role-play marked as such.
func (t *tidied) dashed(flavour string) string {
	return strings.Join(strings.Fields(t.command.Name+" "+t.typed+" - "+parser.Shorten(flavour, 60)), " ")
}

// isSettled reports whether a move leaves nothing to choose, and some more words name no other target or command.
func (t *tidied) isSettled(words []string) bool {
	saysOnlyWhere := phrasing.IsPlace(words[0]) && !slices.ContainsFunc(words, phrasing.IsWith)
	namesMore := hasArg(t.command, func(arg *rounds.Arg) bool { return t.mentioned(arg, words) != "" })
	// "defend poor Bob" is not what defend does.
	namesAnyone := t.command.Args == nil && slices.ContainsFunc(words, t.call.IsName)
	if t.lacksChoice() && !saysOnlyWhere || namesMore || namesAnyone {
		return false
	}
	return !t.namesOtherMove(words) && !strings.ContainsAny(strings.Join(words, ""), "!?=0123456789")
}
