package arena_test

import (
	"fmt"
	"slices"
	"strconv"

	"rollbot/internal/contract"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Joust is a whole game with turns, in as little as the arena asks for. Knights tilt
// in the order that they joined. Whoever is tilted at may brace, once in a fight.

type knight struct {
	arena.Fighter
	HP     int `json:"hp"`
	MaxHP  int `json:"maxhp"`
	Boasts int `json:"boasts,omitempty"`
}

type lance struct {
	rounds.Sheet
	Weight int `json:"weight"`
}

// lists is the state of one fight.
type lists struct {
	ToRide []rounds.ID `json:"to_ride,omitempty"`
	// Struck must answer a blow of this Force.
	Struck rounds.ID   `json:"struck,omitempty"`
	Force  int         `json:"force,omitempty"`
	Braced []rounds.ID `json:"braced,omitempty"`
}

func listsOf(f *arena.Fight) *lists { return arena.State[lists](f, "lists") }

type joust struct{ arena.Defaults }

var jousts = arena.New(joust{}, contract.Traits{})

type joustEngine struct{ *arena.Arena }

func (joustEngine) Check(t *rounds.Table) error {
	return jousts.CheckFights(t, func(*arena.Fight) []error { return nil })
}

func (g joustEngine) Tell(e rounds.Event) (rounds.Telling, bool) {
	if e.Kind == rounds.Attacked {
		return rounds.Telling{Clause: speech.Format("%s tilts at %s with %s: %s", e.Actor, e.Targets[0], e.With.Name, e.Roll)}, true
	}
	return g.Arena.Tell(e)
}

var (
	rivalArg  = jousts.FighterArg(rounds.Arg{Name: "TARGET"})
	rivalsArg = jousts.FighterArg(rounds.Arg{Name: "TARGET", Many: true})
	lanceArg  = &rounds.Arg{Name: "LANCE", Noun: "lance of yours", Among: func(c *rounds.Call) []rounds.Record {
		return c.Held(jousts.For(c).Answering(c).Head().ID)
	}}
)

func joustGame() *rounds.Game {
	fields := append(arena.HealthFields("6", "Full health.", func(k *knight) (hp, maxHP *int) { return &k.HP, &k.MaxHP }),
		rounds.IntField(rounds.Field{Name: "boasts", Default: "0"}, 0, 99, func(k *knight) *int { return &k.Boasts }),
		arena.TeamField, rounds.PlayerField)
	settle := func(_ *rounds.Table, r rounds.Record, edit rounds.Edit) error {
		if k := r.(*knight); edit.Made {
			arena.MatchPair(edit, "hp", &k.HP, &k.MaxHP)
		}
		return nil
	}
	newKnight := func() rounds.Record { return &knight{} }
	weight := rounds.IntField(rounds.Field{Name: "weight", Default: "0"}, 0, 9, func(l *lance) *int { return &l.Weight })
	return &rounds.Game{
		Name: "joust", Summary: "Knights take turns to tilt.", Start: "!fight NICK challenges someone.",
		Kinds: []*rounds.Kind{
			jousts.InLeague(&rounds.Kind{Name: "char", Aliases: []string{"knight"}, Playable: true, New: newKnight, Fields: fields, Settle: settle}),
			{Name: "squire", Playable: true, NPC: true, New: newKnight, Fields: fields, Settle: settle},
			{Name: "lance", HeldBy: []string{"char", "squire"}, SharesName: true, New: func() rounds.Record { return &lance{} }, Fields: []*rounds.Field{weight}},
		},
		Rules: arena.HouseRules,
		Facts: jousts.Facts("none, joining or riding.", "Those yet to ride."),
		Commands: append(jousts.Commands(), jousts.DeclineCommand(nil),
			&rounds.Command{Name: "tilt", Args: []*rounds.Arg{rivalArg, lanceArg}, Examples: []string{"tilt Bob with Ash"}, Ready: needAsked(false), Run: tilt},
			&rounds.Command{Name: "canter", Ready: needAsked(false), Run: canter},
			&rounds.Command{Name: "brace", Ready: needAsked(true), Run: brace},
			&rounds.Command{Name: "reel", Ready: needAsked(true), Run: func(c *rounds.Call) error { land(jousts.For(c)); return nil }},
			&rounds.Command{Name: "boast", Aliases: []string{"oak"}, Args: []*rounds.Arg{rivalsArg}, Examples: []string{"boast Bob"}, Ready: jousts.NeedBegun, Run: boast}),
		Engine: joustEngine{jousts},
	}
}

func needAsked(struck bool) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		f := jousts.For(c)
		if f.Answering(c) == nil || (listsOf(f).Struck != 0) != struck {
			return f.NotNow("Not now.")
		}
		return nil
	}
}

func tilt(c *rounds.Call) error {
	f, rival, with := jousts.For(c), rounds.Given[*knight](c, rivalArg), rounds.Given[*lance](c, lanceArg)
	rider := f.Answering(c)
	if !slices.Contains(f.Enemies(rider), arena.Combatant(rival)) {
		return rounds.Refusef("%s is no enemy.", rival.Name)
	}
	roll, l := c.Roll(rider, "tilt", rounds.Pool(1, 6)), listsOf(f)
	c.Announce(rounds.Event{Kind: rounds.Attacked, Actor: rider.Head().Ref(), Targets: []rounds.Ref{rival.Ref()}, With: with.Ref(), Roll: &roll}, ".")
	l.ToRide, l.Struck, l.Force = l.ToRide[1:], rival.ID, roll.Value()+with.Weight
	return nil
}

func canter(c *rounds.Call) error {
	f := jousts.For(c)
	rider := f.Answering(c).Head()
	joust{}.Withdraw(f, rider.ID)
	c.Emit(rounds.Event{Kind: "cantered", Actor: rider.Ref()})
	c.Sayf("%s canters by.", rider)
	return nil
}

func mayBrace(f *arena.Fight) error {
	if l := listsOf(f); slices.Contains(l.Braced, l.Struck) {
		return rounds.Refusef("you have braced once")
	}
	return nil
}

func brace(c *rounds.Call) error {
	f := jousts.For(c)
	if err := mayBrace(f); err != nil {
		return err
	}
	l := listsOf(f)
	l.Braced, l.Force = append(l.Braced, l.Struck), l.Force/2
	land(f)
	return nil
}

func land(f *arena.Fight) {
	l := listsOf(f)
	struck := rounds.Load[*knight](f.Table, l.Struck)
	struck.HP, l.Struck = max(0, struck.HP-l.Force), 0
	force := f.Roll(nil, "force", rounds.Dice(strconv.Itoa(l.Force)).Expr())
	f.Announce(arena.HealthEvent(rounds.Damaged, struck, rounds.Event{}, force), ".")
}

// boast is careless: it changes a sheet and a record, and only then checks.
func boast(c *rounds.Call) error {
	actor, err := jousts.For(c).Fighting(c)
	if err != nil {
		return err
	}
	actor.(*knight).Boasts++
	heard := rounds.State[struct{ Boasts int }](c.Table, "heard")
	heard.Boasts++
	if err := c.Save(); err != nil {
		return err
	}
	if slices.Contains(c.Sheets(rivalsArg), rounds.Record(actor)) {
		return rounds.Refusef("Boast to someone else.")
	}
	if actor.(*knight).Boasts > 2 {
		return rounds.Refusef("Two boasts are enough.")
	}
	c.Sayf("%s makes boast %d of the day.", actor.Head(), heard.Boasts)
	return nil
}

func (joust) Moves(f *arena.Fight, c arena.Combatant, _ bool) (list arena.MoveList) {
	l := listsOf(f)
	if l.Struck == c.Head().ID {
		list.Text, list.Key = "You are struck.", []any{"struck", len(l.ToRide)}
		list.Add(
			arena.Move{Command: "brace", Verb: "Brace", Answer: arena.Yes, Closed: mayBrace(f), Note: "halves it"},
			arena.Move{Command: "reel", Verb: "Reel", Answer: arena.No})
		return list
	}
	list.Text = "Your pass."
	for _, with := range rounds.Only[*lance](f.Held(c.Head().ID)) {
		list.Add(arena.Move{
			Command: "tilt", Verb: "Tilt", Tool: with.Name, Naming: arena.Last, Shortcut: true,
			Strength: float64(with.Weight), Hint: arena.Fixed(fmt.Sprint("1d6+", with.Weight)), Offer: arena.ByExample,
			Aim: arena.Aim{At: rounds.Records(f.Enemies(c))},
		})
	}
	list.Add(arena.Move{Command: "canter", Verb: "Canter by"})
	return list
}

func (joust) StartRound(f *arena.Fight) {
	for _, c := range f.Standing() {
		listsOf(f).ToRide = append(listsOf(f).ToRide, c.Head().ID)
	}
}

func (j joust) Step(f *arena.Fight) arena.Progress {
	switch l := listsOf(f); {
	case l.Struck != 0:
	case len(l.ToRide) == 0:
		return arena.RoundOver
	case rounds.Load[*knight](f.Table, l.ToRide[0]).HP == 0:
		j.Withdraw(f, l.ToRide[0])
		return arena.Moved
	}
	return arena.Waiting
}

func (joust) Questions(f *arena.Fight) []arena.Question {
	l := listsOf(f)
	if l.Struck != 0 {
		return []arena.Question{{Fighter: l.Struck, Topic: fmt.Sprint("struck ", f.Round, len(l.ToRide))}}
	}
	return []arena.Question{{Fighter: l.ToRide[0], Topic: fmt.Sprint("ride ", f.Round)}}
}

func (j joust) Skip(f *arena.Fight, id rounds.ID) {
	if listsOf(f).Struck == id {
		land(f)
	} else {
		j.Withdraw(f, id)
	}
}

func (joust) Withdraw(f *arena.Fight, id rounds.ID) {
	l := listsOf(f)
	l.ToRide = slices.DeleteFunc(l.ToRide, func(rider rounds.ID) bool { return rider == id })
	if l.Struck == id {
		l.Struck = 0
	}
}

func (joust) Clear(f *arena.Fight) { *listsOf(f) = lists{} }

func (joust) Describe(f *arena.Fight, view *rounds.View) {
	for i, member := range view.Members {
		k := rounds.Load[*knight](f.Table, member.ID)
		view.Members[i].Gauges = []rounds.Gauge{rounds.Health(k.HP, k.MaxHP, false)}
	}
	for i, id := range listsOf(f).ToRide {
		view.Order = append(view.Order, rounds.Place{Ref: f.Sheet(id).Head().Ref(), Slot: strconv.Itoa(i + 1)})
	}
	if f.Begun() {
		view.Phase, view.Summary = "riding", fmt.Sprintf("Round %d.", f.Round)
	}
}

func (joust) Newcomer(t *rounds.Table, player rounds.PersonID) (arena.Combatant, error) {
	made, err := t.Make(rounds.Blueprint{Kind: "char", Name: t.Nick(player), Player: player})
	if err != nil {
		return nil, err
	}
	return made.(*knight), arena.Equip(t, made, "lance", arena.Kit{Name: "Ash", Values: "weight=0"}, arena.Kit{Name: "Oak", Values: "weight=2"})
}

func (joust) Combatant(_ *rounds.Table, r rounds.Record) arena.Combatant {
	c, _ := r.(arena.Combatant)
	return c
}

func (j joust) Unfit(t *rounds.Table, c arena.Combatant) error {
	if !j.Standing(t, c) {
		return rounds.Refusef("%s is unhorsed. Type !recover first.", c.Head().Name)
	}
	return nil
}

func (joust) Standing(_ *rounds.Table, c arena.Combatant) bool { return c.(*knight).HP > 0 }
func (joust) Wounded(_ *rounds.Table, c arena.Combatant) bool {
	return c.(*knight).HP < c.(*knight).MaxHP
}
func (joust) Restore(_ *rounds.Table, c arena.Combatant) { c.(*knight).HP = c.(*knight).MaxHP }
func (joust) Strength(_ *rounds.Table, c arena.Combatant) string {
	return fmt.Sprint(c.(*knight).HP, " hp")
}
func (j joust) Introduce(t *rounds.Table, c arena.Combatant) string { return j.Strength(t, c) }
