package arena

import (
	"cmp"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
	"rollbot/rounds/internal/offer"
)

// ranking is what a fight counts for. It is settled as round 1 begins.
type ranking struct {
	Members []league.Member `json:"members,omitempty"`
	// Unranked is set for a bout that only decides its title.
	Unranked bool `json:"unranked,omitempty"`
	// Outlasted is the side, from 1, that still stood when the other no longer did.
	Outlasted int `json:"outlasted,omitempty"`
}

func (f *Fight) ranking() *ranking {
	return State[ranking](f, "ranking")
}

// Ranked reports whether the fight counts for the league.
func (f *Fight) Ranked() bool {
	return f.ranking().Members != nil && !f.ranking().Unranked && !f.wasUndone()
}

// twoSides returns the fighters, if they are two sides of characters with no person on both.
func (f *Fight) twoSides() (members []league.Member) {
	var sides []side
	for _, c := range f.Everyone() {
		if !f.Present(c.Head().ID) {
			continue
		}
		own := f.sideOf(c, f.npcsFight())
		if sides = lists.AppendNew(sides, own); len(sides) > 2 || f.KindOf(c).NPC {
			return nil
		}
		members = append(members, league.Member{ID: c.Head().ID, Side: slices.Index(sides, own)})
	}
	players := league.Players(f.Table, members)
	if len(sides) < 2 || slices.ContainsFunc(players[0], func(p rounds.PersonID) bool { return slices.Contains(players[1], p) }) {
		return nil
	}
	return members
}

// rank settles whether the fight counts, and says so if it looks as if it should and does not.
func (f *Fight) rank() {
	asked, members := &f.Conditions, f.twoSides()
	if asked.Title != "" && (members == nil || !league.AtStake(f.Table, asked.Title, asked.Pair, asked.Booked)) {
		f.Sayf("%s is no longer at stake between these two.", asked.Title)
		asked.Title = ""
	}
	if members == nil {
		return
	}
	var obstacle string
	switch {
	case asked.Options != nil:
		obstacle = "its options were changed"
	case f.wasUndone():
		obstacle = "its players undid a step"
	case asked.Friendly:
		obstacle = "it is friendly"
	case !asked.isMatch() && !asked.Booked:
		underWay := lists.Filter(f.arena.All(f.Table), (*Fight).Ranked)
		obstacle = league.OverLimit(f.Table, members, lists.Map(underWay, func(other *Fight) []league.Member { return other.ranking().Members }))
	}
	if obstacle != "" {
		f.Sayf("This fight is not ranked: %s.", obstacle)
	}
	if obstacle == "" || asked.Title != "" {
		*f.ranking() = ranking{Members: members, Unranked: obstacle != ""}
		league.NoteBegun(f.Table, asked.Match)
	}
}

// sidesLeft reports which of the two ranked sides still stand. Latecomers keep up
// the side that they are on, but not one whose own members have all left.
func (f *Fight) sidesLeft(standing []Combatant) (left [2]bool) {
	var own [2][]side
	npcs := f.npcsFight()
	for _, member := range f.ranking().Members {
		if c := combatant(f.Table, member.ID); f.Holds(member.ID) {
			own[member.Side] = append(own[member.Side], f.sideOf(c, npcs))
			left[member.Side] = left[member.Side] || slices.Contains(standing, c)
		}
	}
	for _, c := range standing {
		on := [2]bool{slices.Contains(own[0], f.sideOf(c, npcs)), slices.Contains(own[1], f.sideOf(c, npcs))}
		isMember := slices.ContainsFunc(f.ranking().Members, func(m league.Member) bool { return m.ID == c.Head().ID })
		if on[0] != on[1] && !isMember {
			left[0], left[1] = left[0] || on[0], left[1] || on[1]
		}
	}
	return left
}

// noteOutlasting keeps a third party from turning a loss into a draw, by felling the winner too.
func (f *Fight) noteOutlasting(standing []Combatant) {
	switch r := f.ranking(); f.sidesLeft(standing) {
	case [2]bool{true, false}:
		r.Outlasted = 1
	case [2]bool{false, true}:
		r.Outlasted = 2
	case [2]bool{true, true}:
		r.Outlasted = 0
	}
}

// leagueResult returns what the fight has come to, or nil if it counts for nothing.
func (f *Fight) leagueResult(winners []Combatant) *league.Result {
	r := f.ranking()
	if r.Members == nil || f.wasUndone() {
		return nil
	}
	f.noteOutlasting(winners)
	members := slices.Clone(r.Members)
	for i, member := range members {
		gaveUp := !f.Holds(member.ID) && len(members) > 2
		switch members[i].Outcome = contract.Lost; {
		case gaveUp:
		case r.Outlasted == 0:
			members[i].Outcome = rounds.Draw
		case r.Outlasted == member.Side+1:
			members[i].Outcome = rounds.Won
		}
	}
	return &league.Result{Fight: f.Number, Members: members, Unranked: r.Unranked, Title: f.Conditions.Title, Match: f.Conditions.Match}
}

// followMatch ends a fight whose match has been settled in another way. If its tournament is called off, it goes on.
func (f *Fight) followMatch() {
	switch due, decided := f.Conditions.Match.State(f.Table); {
	case decided:
		f.Sayf("Fight %d is off.", f.Number)
		f.close(noResult)
	case !due:
		f.Conditions.Match = league.MatchID{}
	}
}

// League implements contract.Engine.
func (a *Arena) League(t *rounds.Table, query contract.LeagueQuery) contract.League {
	return league.Page(t, query)
}

// Results implements contract.Engine.
func (a *Arena) Results(t *rounds.Table, character rounds.ID, most int) []contract.Result {
	return league.Results(t, character, most)
}

// CheckRule implements contract.Engine.
func (a *Arena) CheckRule(t *rounds.Table, rule *rounds.Rule) error {
	return league.CheckRule(t, rule)
}

// InLeague completes the kind of a game's characters, which must be called char.
func (a *Arena) InLeague(kind *rounds.Kind) *rounds.Kind {
	kind.Fields, kind.Permit = slices.Concat(kind.Fields, league.Fields), league.Permit
	kind.Deleting = func(t *rounds.Table, r rounds.Record) error {
		for _, f := range a.All(t) {
			if !f.Begun() && slices.Contains(f.Conditions.Pair, r.Head().ID) {
				f.Sayf("Fight %d is off.", f.Number)
				t.Focus = f.Number
				f.close(noResult)
			}
		}
		league.Retire(t, r.Head().ID)
		return a.RemoveDeleted(t, r)
	}
	return kind
}

// leagueOffers are a visitor's ways into a tournament, to their matches, and to a title.
func (a *Arena) leagueOffers(v Visitor) (offers []rounds.Question) {
	t, key := v.Table, offer.Key(contract.HostOf(v.Table).LastFight())
	isCharacter := v.Own == nil || !t.KindOf(v.Own).NPC
	if league.MayJoin(v.Call) && isCharacter {
		offers = offer.Question("tourney", "A tournament is open.", rounds.Choice{Command: "tourney join", Verb: "Enter"})
	}
	isFree := func(id rounds.ID) bool { return a.mayEnter(Visitor{v.Call, combatant(t, id)}, true) }
	challenge := func(id rounds.ID) rounds.Choice {
		sheet := t.Sheet(id).Head()
		return rounds.Choice{Command: `fight "` + sheet.Name + `"`, Verb: "Fight", Target: sheet.Ref()}
	}
	// A name must lead to that character's player, and not to someone else who is called the same.
	isRival := func(id rounds.ID) bool {
		sheet := t.Sheet(id).Head()
		return sheet.Player != 0 && sheet.Player != v.Speaker && !sheet.Secret && cmp.Or(league.Person(t, sheet.Name), sheet.Player) == sheet.Player
	}
	var matches, titles []rounds.Choice
	pairings := league.Pairings(t, league.OwnEntrant(v.Call))
	for _, pairing := range pairings[:min(len(pairings), offer.MostTargets)] {
		if a.ofMatch(t, pairing.Match) == nil && isFree(pairing.Own) && isRival(pairing.Rival) {
			matches = append(matches, challenge(pairing.Rival))
		}
	}
	if len(pairings) == 1 {
		key = contract.Urgent + offer.Key(pairings[0].Match)
	}
	offers = append(offers, offer.Question(key+"match", "Your match in the tournament is due.", matches...)...)
	for _, title := range league.Titles(t) {
		holder := league.Holder(t, title)
		if holder == 0 || pairings != nil || !isCharacter || !isRival(holder) || !a.mayEnter(v, true) || a.needRoomForFight(v.Call) != nil {
			continue
		}
		if player := t.Sheet(holder).Head().Player; a.fightOfPlayer(t, player) == nil && !slices.ContainsFunc(a.challenging(v.Call), (*Fight).isChallenge) {
			choice := challenge(holder)
			choice.Command, choice.With = choice.Command+` for "`+title+`"`, "for "+title
			titles = append(titles, choice)
		}
	}
	return append(offers, offer.Question(key+"title", "Fight for a title.", titles...)...)
}
