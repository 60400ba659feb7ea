package divine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

// oldBeing is what the events of formats 1 and 2, which stored no standings, have told of a being.
type oldBeing struct {
	rounds.Ref
	rank      string
	god       *oldBeing
	artifacts []rounds.Ref
}

type oldBeings map[rounds.ID]*oldBeing

func upgradeStandings() contract.Upgrader {
	return slow.Upgrader(oldBeings{}.follow)
}

func (all oldBeings) follow(e rounds.Event) (members []rounds.Member) {
	var named []*oldBeing
	find := func(ref rounds.Ref) *oldBeing {
		b := cmp.Or(all[ref.ID], &oldBeing{})
		b.Ref, all[ref.ID], named = ref, b, append(named, b)
		return b
	}
	godOf := func(ref rounds.Ref) *oldBeing {
		b := find(ref)
		return find(cmp.Or(b.god, b).Ref)
	}
	target := cmp.Or(e.Targets...)
	switch actor := godOf(e.Actor); {
	case e.View != nil:
		for _, m := range e.View.Members {
			find(m.Ref).rank = contract.OldField(strings.Join(m.Notes, ", "), "rank")
		}
	case e.Kind == rounds.SheetMade && e.What == "artifact":
		actor.artifacts = append(actor.artifacts, target)
	case e.Kind == rounds.SheetMade:
		made := find(target)
		made.rank, made.god = contract.OldField(e.New, "rank"), actor
	case e.Kind == rounds.SheetEdited && e.What == "rank":
		find(target).rank = e.New
	case e.Kind == rounds.SheetEdited:
		if i := slices.IndexFunc(actor.artifacts, func(held rounds.Ref) bool { return held.ID == target.ID }); i >= 0 {
			actor.artifacts[i] = target
		}
	case e.Kind == rounds.SheetDeleted:
		actor.lose(target)
		find(target).rank = ""
	case e.Kind == wielded && e.What == crafted:
		actor.artifacts = append(actor.artifacts, e.With)
	case e.Kind == wielded && e.What == given:
		actor.lose(e.With)
		receiver := godOf(target)
		receiver.artifacts = append(receiver.artifacts, e.With)
	}
	for _, b := range named {
		artifacts := lists.Map(b.artifacts, func(a rounds.Ref) string { return a.Name })
		if rank, err := strconv.Atoi(b.rank); err == nil {
			members = append(members, standingOf(b.Ref, rank, artifacts))
		}
	}
	return members
}

func (b *oldBeing) lose(artifact rounds.Ref) {
	b.artifacts = slices.DeleteFunc(b.artifacts, func(held rounds.Ref) bool { return held.ID == artifact.ID })
}
