// Package phrasing classes the words and marks that people put around a move: the
// small words within it, the marks around a name, and the role-play beside it.
// It looks only at text. Package reading decides what they mean in a game.
package phrasing

import (
	"regexp"
	"slices"
	"strings"
)

// Implied is what a pronoun is rewritten as. It stands for whom an argument implies.
const Implied = "<them>"

func among(words string) func(string) bool {
	list := strings.Split(words, ", ")
	return func(word string) bool { return slices.Contains(list, strings.ToLower(word)) }
}

// Each of these reports whether some words are of its class, in any letter case.
var (
	// IsArticle holds for a word that only leads up to a name.
	IsArticle = among("a, an, the, my, his, her, their, its, another")
	// IsWith holds for a word that leads up to a power or a weapon.
	IsWith = among("with, using, w/, w")
	// Explains holds for a word after which a command is being talked about, and not given.
	Explains = among("is, was, means, does, doesn't, gives, gets, costs, will, would, can, can't, should, lets, makes, works, or, not, if, when, only, command")
	// IsIdle holds for what adds nothing, wherever it stands.
	IsIdle = among("w/, @, -, ->, →, now, please, pls, :), ;), :d, :p, xd")
	// IsPolite holds for what may follow a yes or a no, and leave it one.
	IsPolite = among("please, pls, thanks, thank you, thx, i accept, i do, let's go, lets go, bring it, bring it on, of course, :), ;), :d, :p")
	// Corrects holds for a word with which someone changes their mind, or adds to a list.
	Corrects = among("no, wait, i, mean, meant, actually, oops, sorry, rather, instead, make, that, with, at, or, and, too, also, plus")
	// IsEnemy holds for a pronoun.
	IsEnemy = among("him, her, them, it, that")
	// IsBlow holds for what is dodged or taken.
	IsBlow = among("hit, attack, blow, damage")
	// IsPlace holds for a word that says where or how a blow lands, and so never with what.
	IsPlace = among("in, across, over, from, right, square, squarely, straight, hard")
	// IsParticle holds for a word that rounds off a verb, as in "rest up".
	IsParticle = among("up, away, aside")
	// LeavesMoveToTool holds for a verb after which the power says what the move is.
	LeavesMoveToTool = among("cast")
	// IsYes and IsNo hold for an answer.
	IsYes = among("yes, y, yeah, yea, ya, yep, yup, aye, sure, ok, okay, k, fine, agree, agreed, accept, deal")
	IsNo  = among("no, n, nope, nah")
	// IsGreeting and IsParting hold for a word that is said to the bot as to a person.
	IsGreeting = among("hi, hello, hey, heya, hiya, howdy, yo, hail, greetings, evening, evenin, sup")
	IsParting  = among("thanks, thank, thx, ty, bye, goodbye, goodnight, night, nite, gnight, cya")
	// IsSelf holds for the speaker, and IsAll for the other side.
	IsSelf = among("me, myself, self, my char, my character, my sheet")
	IsAll  = among("everyone, everybody, them all, all of them, all enemies")
)

var leadIn = regexp.MustCompile(`(?i)^(?:(?:i will|i'll|i) )?(?:(?:try|attempt|want) to )?`)

// CutLeadIn takes words such as "I try to" off the start of a move, and reports whether there were any.
func CutLeadIn(text string) (move string, found bool) {
	move = text[len(leadIn.FindString(text)):]
	return move, move != text
}

// Unmark returns a name without what a client or a habit has put around it. exact
// is set if the marks are also those of role-play, so that only a whole name will do.
func Unmark(text string) (name string, exact bool) {
	text = strings.TrimRight(text, ":;!.")
	if rest, ok := strings.CutPrefix(text, "w/"); ok && rest != "" {
		text = rest
	}
	for _, pair := range []string{"[]", "<>", "()", "**", "__"} {
		if len(text) > 2 && text[0] == pair[0] && text[len(text)-1] == pair[1] {
			return text[1 : len(text)-1], pair != "[]" && pair != "<>"
		}
	}
	return strings.TrimPrefix(text, "@"), false
}

// Salutation returns the greeting or the parting with which a line starts, if the next word is a nick.
func Salutation(text, nick string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,.!?@", r) })
	if len(words) > 1 && len(words) < 5 && strings.EqualFold(words[1], nick) && (IsGreeting(words[0]) || IsParting(words[0])) {
		return words[0]
	}
	return ""
}
