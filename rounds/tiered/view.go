package tiered

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Aftermath implements arena.Rules.
func (rules) Aftermath(fight *arena.Fight) string {
	var steps []string
	// Only this fight's bodies are looked at, so that the size of the table costs nothing.
	bodiesWith := func(some func(*item) bool) []*avatar {
		return lists.Filter(rounds.Only[*avatar](rounds.Records(fight.Everyone())), func(a *avatar) bool {
			return a.State != alive && !fight.Budget.Spent() && slices.ContainsFunc(a.items(fight.Table), some)
		})
	}
	fallen := bodiesWith(isLoose)
	ground := lyingIn(fight)
	if ground != "" && !hasJustFallen(fight, ground) {
		steps = append(steps, ground)
	}
	switch {
	case fallen != nil:
		steps = append(steps, speech.Format("To search: %s. Type !search all, then !pickup all.", rounds.Some(speech.Folded(rounds.Names(fallen)), "and")))
	case ground != "":
		steps = append(steps, speech.Own("Type !pickup all."))
	}
	if ripe := bodiesWith(isYield); ripe != nil {
		steps = append(steps, speech.Format("To !harvest: %s.", rounds.Some(speech.Folded(rounds.Names(ripe)), "and")))
	}
	if vacant := vacantBodies(fight); len(vacant) > 0 {
		steps = append(steps, speech.Format("Vacant, to !invade: %s.", rounds.Named(vacant, "and")))
	}
	bodiless := slices.DeleteFunc(rounds.Only[*soul](rounds.Records(fight.Everyone())), func(s *soul) bool { return len(avatarsOf(fight.Table, s)) > 0 })
	if len(bodiless) > 0 {
		steps = append(steps, speech.Format("%s a body: !invade AVATAR, or !new avatar NAME.", rounds.Agreeing(bodiless, "needs", "need")))
	}
	return strings.Join(steps, " ")
}

// hasJustFallen reports whether the same reply has listed all that is on the ground.
func hasJustFallen(fight *arena.Fight, ground string) bool {
	_, items, _ := strings.Cut(ground, ":")
	return slices.ContainsFunc(fight.SpokenEvents(), func(e rounds.Event) bool {
		return e.Kind == looted && e.What == "fell" && strings.HasSuffix(e.Text, ":"+items)
	})
}

func tierOf(ch character) string {
	return "tier " + strconv.Itoa(ch.traits().Tier)
}

// Describe turns the members, which are characters, into their avatars.
func (rules) Describe(fight *arena.Fight, view *rounds.View) {
	o := orderOf(fight)
	view.Members = lists.FlatMap(view.Members, func(m rounds.Member) []rounds.Member { return o.avatarMembers(fight, m) })
	if !fight.Begun() {
		return
	}

	view.Phase, view.Summary = "turns", fmt.Sprintf("Round %d.", view.Round)
	view.Summary = strings.TrimSpace(view.Summary + " " + lyingIn(fight))
	view.Order = o.shown(fight.Table)
}

// avatarMembers returns a member for each avatar of a character that is alive, or
// died in this fight.
func (o *order) avatarMembers(fight *arena.Fight, character rounds.Member) []rounds.Member {
	t := fight.Table
	ch := characterOf(t, character.ID)
	var members []rounds.Member
	for _, a := range allAvatarsOf(t, ch) {
		if a.State != alive && a.possessed() && !slices.Contains(o.Fallen, a.ID) {
			continue
		}
		member := character
		member.Ref, member.Gauges, member.Effects = a.Ref(), []rounds.Gauge{a.Health()}, fight.EffectNotes(ch, a.ID)
		if a.State != alive {
			member.Out, member.Effects = "dead", nil
		} else if !t.Budget.Spent() && !a.Hidden {
			member.Notes = []string{a.armour(t)}
		}
		if a.possessed() && a.State == alive && !strings.HasPrefix(a.Name, ch.Head().Name+"'s ") {
			member.Notes = append(member.Notes, ch.Head().Name+"'s")
		}
		if it := preparedBy(t, ch); it != nil && it.Holder == a.ID {
			member.Notes = append(member.Notes, it.Name+" ready")
		}
		members = append(members, member)
	}
	if members == nil {
		character.Out = "has no avatar"
		return []rounds.Member{character}
	}
	return members
}
