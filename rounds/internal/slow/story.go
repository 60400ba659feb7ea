package slow

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

// currencies are words for what people pay in, at this table or at others.
var currencies = strings.Fields(`acorn acorns ap action xp exp experience point points pts hp mana stamina
	gold silver copper platinum coin coins gp sp cp credit credits dollar dollars rank ranks`)

var (
	// moreAmount matches the rest of a number, or a second one: "000" of "1,000", "hundred", "and 2 xp".
	moreAmount = regexp.MustCompile(`^(((and|or|plus|times|[+*/x×&]) ?|-)?\d+|k|hundred|thousand|million|dozen)( |,|$)`)
	// unitOn matches the "favour" of "5 favour on a feast".
	unitOn = regexp.MustCompile(`^(?:of (?:my|our|his|her|its|their) )?(\pL+) on `)
	// priceAfterName matches the end of "Axe for 3 AP".
	priceAfterName = regexp.MustCompile(`(?i)^(.+?),? (?:(?:for|with|at|costing) )?\d+ ?(\pL+)$`)
)

// isCalled reports whether a folded word names the currency.
func (c *Currency) isCalled(word string) bool {
	return word == parser.Fold(c.One) || word == parser.Fold(c.Many) || slices.Contains(c.Aliases, word)
}

// isCurrency counts the table's own numbers, such as a field for favour.
func isCurrency(t *rounds.Table, word string) bool {
	isOwn := func(own rounds.OwnField) bool { return own.Number && own.Name == word }
	return slices.Contains(currencies, word) || slices.ContainsFunc(t.Schema().Fields, isOwn)
}

// checkStory refuses what follows the amount of a payment, if it starts by
// changing how much is paid, or in what.
func (c *Currency) checkStory(t *rounds.Table, amount int, story string) error {
	text := parser.Fold(story)
	if moreAmount.MatchString(text) {
		return rounds.Refusef("%s looks like more of the amount. Give one plain number, as in !spend 1000 on 2 halls",
			parser.Quote(story))
	}
	word, _, _ := strings.Cut(text, " ")
	word = strings.Trim(word, ",.:;!()")
	isUnit := isCurrency(t, word)
	if match := unitOn.FindStringSubmatch(text); match != nil {
		word = match[1]
		// "3 betting on Thor" and "3 more on mead" name no unit.
		isAdverb := slices.Contains([]string{"more", "extra", "again", "now", "today"}, word)
		isUnit = !isAdverb && !strings.HasSuffix(word, "ing")
	}
	if isUnit && !c.isCalled(word) {
		return rounds.Refusef("!spend pays only in %s, and not in %s. To pay %s, type !spend %d on WHAT",
			c.Many, parser.Quote(word), c.count(amount), amount)
	}
	return nil
}

// CheckNoPrice refuses a new sheet's name that ends in an offer to pay, since the rules set the price.
func CheckNoPrice(t *rounds.Table, command, name string) error {
	if match := priceAfterName.FindStringSubmatch(name); match != nil && isCurrency(t, parser.Fold(match[2])) {
		return rounds.Refusef("!%s takes a name, and no price. Type !%[1]s %s", command, match[1])
	}
	return nil
}
