package commands

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	asks = regexp.MustCompile(`^(how|who|whose|whos|who's|what|what's|whats|where|when|which|can i|is it)\b|\?$`)
	// plainlyAsks is a question that needs no colon after the bot's nick.
	plainlyAsks = regexp.MustCompile(`^(how (do|does|to|can|much|many)|what('s| is| are| does)|whos(e)? turn|who's turn)\b`)
	// howToPlay is a question that no other bot's command is likely to be.
	howToPlay = regexp.MustCompile(`^how (do (i|you|we)|to|does (this|it)) (play|fight|start|join|work)\W*$`)
	// asksOfTheGame is another such, once it names a word of the game.
	asksOfTheGame = regexp.MustCompile(`^(how (do (i|you|we)|to|can i) |whos turn|who's turn)`)
	// whatIs asks about one thing, by its name.
	whatIs = regexp.MustCompile(`^what(?:'s| is| does) (?:a |an |the |my )?(.+?)(?: do)?\??$`)
	// explains is the kind of question that help answers.
	explains = regexp.MustCompile(`^(how (do|does|to|can)|can i|what('s| is| are| does) (a |an |the )?\S+( mean)?\??$)`)
)

// question returns the look-up that answers a question which was put to the bot, by the last noun that it knows.
func (k *Catalog) question(body string, game *rounds.Game) (Request, bool) {
	body = parser.Fold(body)
	if !asks.MatchString(body) {
		return Request{}, false
	}
	if howToPlay.MatchString(body) {
		return k.find("help", game)
	}
	words := strings.FieldsFunc(body, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
	words = words[max(0, len(words)-20):]
	// In "how do I get X back", X is a word of the game, and the rest only look like commands.
	if defined := lists.Filter(words, func(word string) bool { return defines(game, word) }); defined != nil {
		words = defined
	}
	for _, word := range slices.Backward(words) {
		command := k.spelled(game, word)
		switch {
		case command != nil && command.IsQuestion && (!explains.MatchString(body) || word == "order"):
			found, ok := k.find(word, game)
			found.question = body
			return found, ok
		case defines(game, word) || word == "play" || command != nil && len(word) > len("the") || game.Kind(word) != nil:
			return k.find("help "+word, game)
		}
	}
	return Request{}, false
}

// subjectOf returns the name of whom a question is about, or nothing if it names nobody.
func subjectOf(c *Context, question string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(question, "'s", ""), func(r rune) bool { return strings.ContainsRune(" ,?!", r) })
	for _, word := range words[:min(len(words), 20)] {
		if name := characterOfNick(c, word); name != word {
			return name
		}
		for _, r := range c.StartingWith(word) {
			if first, _, _ := strings.Cut(parser.Fold(r.Head().Name), " "); first == word && len(word) > 2 && !c.KindOf(r).SharesName && word != "the" {
				return `"` + r.Head().Name + `"`
			}
		}
	}
	return ""
}

func defines(game *rounds.Game, word string) bool {
	return definitionOf(game, word).Meaning != ""
}

// definitionOf returns a word's entry in a game's glossary, or the zero one.
func definitionOf(game *rounds.Game, word string) rounds.Definition {
	found, _ := lists.Find(game.Glossary, func(d rounds.Definition) bool { return slices.Contains(d.Words, word) })
	return found
}

// askedOfOwn returns the look-up for a question about a power or an item of the speaker's.
func askedOfOwn(c *Context, body string) (Request, bool) {
	asked := whatIs.FindStringSubmatch(parser.Fold(body))
	if asked == nil || ownSheet(c, asked[1]) == nil {
		return Request{}, false
	}
	return c.catalog.find("help "+asked[1], c.Game)
}
