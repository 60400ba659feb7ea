package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

// emptyHealth has the name of the usual main gauge, and the word for a hidden one that has run out.
var emptyHealth = rounds.Health(0, 1, true)

// Card is a member of a view, ready to show.
type Card struct {
	rounds.Member
	Hue      int
	PlayedBy string
	Bars     []Bar
}

// Bar is a gauge, ready to show.
type Bar struct {
	Name, Text string
	// Bounded is set if there is a maximum, of which Percent is left.
	Bounded bool
	Percent int
	// Veiled is set for a hidden gauge, whose Text is only a word.
	Veiled bool
}

// Place is a position in the order of play, ready to show.
type Place struct {
	rounds.Place
	Hue int
}

// Cards prepares members. A gauge shows whatever numbers its view still has.
func (p Palette) Cards(members []rounds.Member) []Card {
	cards := make([]Card, len(members))
	for i, m := range members {
		cards[i] = Card{Member: m, Hue: p.Hue(m.Name), PlayedBy: playedBy(m)}
		for _, g := range m.Gauges {
			var exact string
			if !g.Hidden {
				exact = g.Word
			}
			switch {
			case g.Max > 0:
				// Rounding up keeps a sliver for the last point of health.
				percent := min(100, max(0, (100*g.Value+g.Max-1)/g.Max))
				text := cmp.Or(exact, fmt.Sprintf("%d/%d", g.Value, g.Max))
				cards[i].Bars = append(cards[i].Bars, Bar{Name: g.Name, Text: text, Bounded: true, Percent: percent})
			case !g.Hidden:
				cards[i].Bars = append(cards[i].Bars, Bar{Name: g.Name, Text: cmp.Or(exact, fmt.Sprint(g.Value))})
			case g.Word != "":
				cards[i].Bars = append(cards[i].Bars, Bar{Name: g.Name, Text: g.Word, Veiled: true})
			}
		}
	}
	return cards
}

// state gives a card in words.
func (c Card) state() string {
	var parts []string
	for _, bar := range c.Bars {
		if bar.Veiled {
			parts = append(parts, bar.Text)
		} else {
			parts = append(parts, bar.Text+" "+bar.Name)
		}
	}
	if c.Out != "" && !slices.Contains(parts, c.Out) {
		parts = append(parts, c.Out)
	}
	return strings.Join(slices.Concat(parts, speech.Tallied(c.Effects), c.Notes), ", ")
}

// Places prepares an order of play.
func (p Palette) Places(order []rounds.Place) []Place {
	return mapped(order, func(place rounds.Place) Place {
		place.Slot = strings.Trim(place.Slot, "()")
		return Place{place, p.Hue(place.Name)}
	})
}
