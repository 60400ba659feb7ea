package rounds

import (
	"fmt"
	"slices"
	"time"
)

// View is a game's state in terms that every game shares.
type View struct {
	// Fight is the number of the open fight among the table's, or 0.
	Fight int    `json:"fight,omitempty"`
	Phase string `json:"phase,omitempty"`
	Round int    `json:"round,omitempty"`
	// Summary says in a sentence or two where things stand.
	Summary string `json:"summary,omitempty"`

	Members []Member  `json:"members,omitempty"`
	Order   []Place   `json:"order,omitempty"`
	Awaited []Awaited `json:"awaited,omitempty"`
	// Next says what to type when nobody in particular is awaited. As in the
	// format of Sayf, !word in it is a command.
	Next string `json:"next,omitempty"`
	Due  []Due  `json:"due,omitempty"`
}

// Member is someone who takes part.
type Member struct {
	Ref
	Player string  `json:"player,omitempty"`
	Team   string  `json:"team,omitempty"`
	NPC    bool    `json:"npc,omitempty"`
	Gauges []Gauge `json:"gauges,omitempty"`
	// Out says why they take no part now, such as "down".
	Out     string   `json:"out,omitempty"`
	Effects []string `json:"effects,omitempty"`
	// Notes are whatever else is true of them for now.
	Notes []string `json:"notes,omitempty"`
}

// Gauge is an amount such as health. A member's first gauge is its main one.
type Gauge struct {
	Name  string `json:"name"`
	Value int    `json:"value"`
	// Max is 0 if there is none.
	Max int `json:"max,omitempty"`
	// Of a hidden gauge, players are told only Word, if there is one. Another's Word has its numbers, if they are not whole.
	Hidden bool   `json:"hidden,omitempty"`
	Word   string `json:"word,omitempty"`
}

// Place is a position in the order of play.
type Place struct {
	Ref
	// Slot is what put them there.
	Slot string `json:"slot"`
	Done bool   `json:"done,omitempty"`
}

// Awaited is someone whose answer the game needs.
type Awaited struct {
	Ref
	// Player is empty if a CM must answer.
	Player  string   `json:"player,omitempty"`
	Options []Option `json:"options"`
	// CM is the nick of the one to call upon for a Player that is empty, if any.
	CM string `json:"-"`
}

// Option is something to type.
type Option struct {
	// Command has no prefix, and may show arguments.
	Command string `json:"command"`
	Hint    string `json:"hint,omitempty"`
	// General, if set, is the command as it is put to several whose details differ.
	General string `json:"general,omitempty"`
	// Powers lists those that it can be made with, for when only its General form is shown.
	Powers string `json:"-"`
}

// Due is a deadline that people should know of.
type Due struct {
	What string    `json:"what"`
	At   time.Time `json:"at"`
}

// Health returns a gauge of hit points.
func Health(hp, maxHP int, hidden bool) Gauge {
	gauge := Gauge{Name: "hp", Value: hp, Max: maxHP, Hidden: hidden}
	switch {
	case !hidden:
	case hp <= 0:
		gauge.Word = "down"
	case hp*4 <= maxHP:
		gauge.Word = "critical"
	case hp*2 <= maxHP:
		gauge.Word = "bloodied"
	case hp < maxHP:
		gauge.Word = "hurt"
	default:
		gauge.Word = "unhurt"
	}
	return gauge
}

// String returns the gauge as the room may see it, which may be not at all.
func (g Gauge) String() string {
	switch {
	case g.Hidden:
		return g.Word
	case g.Word != "":
		return g.Word + " " + g.Name
	case g.Max == 0:
		return fmt.Sprintf("%d %s", g.Value, g.Name)
	default:
		return fmt.Sprintf("%d/%d %s", g.Value, g.Max, g.Name)
	}
}

func (v View) hides() bool {
	return slices.ContainsFunc(v.Members, func(m Member) bool {
		return slices.ContainsFunc(m.Gauges, func(g Gauge) bool { return g.Hidden })
	})
}

// Public returns the view without the numbers of its hidden gauges.
func (v View) Public() View {
	v.Members = slices.Clone(v.Members)
	for i := range v.Members {
		gauges := slices.Clone(v.Members[i].Gauges)
		for j := range gauges {
			if gauges[j].Hidden {
				gauges[j].Value, gauges[j].Max = 0, 0
			}
		}
		v.Members[i].Gauges = gauges
	}
	return v
}
