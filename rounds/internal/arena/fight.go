package arena

import (
	"fmt"
	"slices"
	"strconv"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

// Fighter is the part of a sheet that the arena needs. A game's types embed it.
type Fighter struct {
	rounds.Sheet
	Team string `json:"team,omitempty"`
	// Targeting is empty to follow the house rule.
	Targeting targeting `json:"target,omitempty"`
	// Mods each apply to the next roll of their kind.
	Mods Bonuses `json:"mods,omitempty"`
}

// Combatant is a sheet that can enter a fight.
type Combatant interface {
	rounds.Record
	Core() *Fighter
}

// Core implements Combatant.
func (f *Fighter) Core() *Fighter {
	return f
}

// TeamField is the field "team" of any Combatant.
var TeamField = rounds.ValueField(
	rounds.Field{Name: "team", Summary: "Those on one team are one side."},
	parseTeam, func(team string) string { return team },
	func(c Combatant) *string { return &c.Core().Team })

func parseTeam(text string) (string, error) {
	if parser.Fold(text) == rounds.None {
		return "", nil
	}
	return text, rounds.CheckSpelling("Team " + text)
}

// Fight is one fight at a table, for the length of one command. It comes from
// Arena.For, Arena.Of or Arena.All. Two values for the same fight share their state.
type Fight struct {
	*rounds.Table
	*fightState
	arena *Arena
	rules Rules
	slot  int
	// simulated is set in a trial of //balance, which nobody sees.
	simulated bool
}

// fightState is what the arena stores of a fight. It is zero unless the fight is open.
type fightState struct {
	Number int `json:"number,omitempty"`
	// Round is 0 while fighters join.
	Round int `json:"round,omitempty"`
	// Entrants are in join order.
	Entrants []*Entrant `json:"entrants,omitempty"`
	// Opener is the player who opened it. A CM's fights have none.
	Opener rounds.PersonID `json:"opener,omitempty"`
	// Challenged is the person whose joining begins the fight.
	Challenged rounds.PersonID `json:"challenged,omitempty"`
	// CM last added someone, and is called upon when an NPC is up.
	CM rounds.PersonID `json:"cm,omitempty"`
	// Rematch restores those who enter before it begins.
	Rematch bool `json:"rematch,omitempty"`
	// NPCFought keeps teamless players on one side after the NPCs are gone.
	NPCFought bool `json:"npc_fought,omitempty"`
	// Asked is set once a person has been awaited in this round.
	Asked bool `json:"asked,omitempty"`
	// Stalled is the halt after a round that asked nobody.
	Stalled bool `json:"stalled,omitempty"`
	// Halted is the halt within a round, when a line's budget has run out.
	Halted bool `json:"halted,omitempty"`
	// Ruling names the power for which play has halted, until a CM has had a say.
	Ruling string `json:"ruling,omitempty"`
	// Ticked counts the entrants whose effects have ticked, as the round ends.
	Ticked int `json:"ticked,omitempty"`
	// HasSummons spares most fights from looking for a fighter's Summoner.
	HasSummons bool `json:"summons,omitempty"`
	// Locked keeps others from joining.
	Locked bool `json:"locked,omitempty"`
	// Paused is a CM's stop on the clocks.
	Paused bool `json:"paused,omitempty"`
	// HasLatecomers spares most fights from looking at which ranked side has outlasted the other.
	HasLatecomers bool       `json:"latecomers,omitempty"`
	Conditions    conditions `json:"conditions,omitzero"`
}

// Entrant is someone who has joined a fight.
type Entrant struct {
	ID rounds.ID `json:"id"`
	// Late entrants have been in no round yet. Unless they have left, they wait for the next.
	Late bool `json:"late,omitempty"`
	Left bool `json:"left,omitempty"`
	powers.Burden
	// Summoner is the fighter whose side it takes, and with whom it leaves.
	Summoner rounds.ID `json:"summoner,omitempty"`
	// Through is the last round of one who was summoned for only so many.
	Through int `json:"through,omitempty"`
	// Ally is set for a player's NPC that came into a fight whose sides stood
	// already. It takes its player's side.
	Ally bool `json:"ally,omitempty"`
}

// State returns a game's own record for a fight, or a zero one if there is
// none. Undo restores it. T is a struct that encodes as JSON.
func State[T any](f *Fight, name string) *T {
	return rounds.State[T](f.Table, f.key(name))
}

// Note is State for a record that undo leaves alone.
func Note[T any](f *Fight, name string) *T {
	return rounds.Note[T](f.Table, f.key(name))
}

// key returns the key under which one of the fight's records is stored.
func (f *Fight) key(name string) string {
	if f.slot == 0 {
		return name
	}
	return name + "/" + strconv.Itoa(f.slot)
}

// Open reports whether there is a fight at all.
func (f *Fight) Open() bool {
	return f.Number != 0
}

// Slow reports whether the fight is played over days, so that nobody should be asked what has one answer.
func (f *Fight) Slow() bool {
	return f.Conditions.Slow
}

// Simulated reports whether the fight is a trial, which nobody sees.
func (f *Fight) Simulated() bool {
	return f.simulated
}

// Begun reports whether round 1 has started.
func (f *Fight) Begun() bool {
	return f.Round > 0
}

// AwaitsNext reports whether play has stopped until someone types //next.
func (f *Fight) AwaitsNext() bool {
	return f.Stalled || f.Halted || f.Ruling != ""
}

// Entrant returns a fighter's entry, even one who has left, or nil.
func (f *Fight) Entrant(id rounds.ID) *Entrant {
	return lists.First(f.Entrants, func(e *Entrant) bool { return e.ID == id })
}

// Present reports whether a fighter has been admitted and has not left.
func (f *Fight) Present(id rounds.ID) bool {
	e := f.Entrant(id)
	return e != nil && !e.Late && !e.Left
}

// Everyone returns all who have joined, in order, whatever became of them.
func (f *Fight) Everyone() []Combatant {
	var all []Combatant
	for _, e := range f.Entrants {
		if c := combatant(f.Table, e.ID); !c.Head().Deleted {
			all = append(all, c)
		}
	}
	return all
}

func combatant(t *rounds.Table, id rounds.ID) Combatant {
	return rounds.Load[Combatant](t, id)
}

// Standing returns those who are present and still standing, in join order.
func (f *Fight) Standing() []Combatant {
	return slices.DeleteFunc(f.Everyone(), func(c Combatant) bool {
		return !f.Present(c.Head().ID) || !f.rules.Standing(f.Table, c)
	})
}

func (f *Fight) fightersOf(player rounds.PersonID) []Combatant {
	return slices.DeleteFunc(f.Everyone(), func(c Combatant) bool { return c.Head().Player != player })
}

// check reports a fight that nobody could move on.
func (f *Fight) check() error {
	switch {
	case !f.Begun():
	case f.rules.Verdict(f).Over && !f.Halted:
		return fmt.Errorf("fight %d goes on with fewer than two sides", f.Number)
	case !f.AwaitsNext() && len(f.questions()) == 0:
		return fmt.Errorf("fight %d awaits nobody", f.Number)
	}
	for _, e := range f.Entrants {
		if err := f.NeedFreeOfOthers(combatant(f.Table, e.ID)); err != nil && !e.Left {
			return err
		}
		if i := slices.IndexFunc(e.Effects, f.outlived); i >= 0 {
			return fmt.Errorf("%s has outlived its time on sheet %d", e.Effects[i].Name, e.ID)
		}
	}
	for _, q := range f.questions() {
		if !f.Present(q.Fighter) {
			return fmt.Errorf("fight %d awaits sheet %d, which is not in it", f.Number, q.Fighter)
		}
	}
	return nil
}

func (f *Fight) outlived(e powers.Effect) bool {
	if e.Source == 0 {
		return e.Through != 0 && e.Through < f.Round
	}
	return e.Empty() || e.Left == 0 && !e.AwaitsInitiative || e.Terms.Stun != (e.StunLeft > 0)
}
