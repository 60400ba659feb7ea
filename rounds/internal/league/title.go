package league

import (
	"slices"
	"strings"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	maxTitles = 20
	// maxReigns is how many of a title's holders are kept: the latest.
	maxReigns = 100
)

type titleNames struct {
	Names []string `json:"names,omitempty"`
}

func titlesAt(t *rounds.Table) *titleNames {
	return rounds.State[titleNames](t, "titles")
}

type title struct {
	// Reigns are from the first. One with no holder is a vacancy.
	Reigns []reign `json:"reigns,omitempty"`
}

type reign struct {
	Holder rounds.ID `json:"holder,omitempty"`
	Since  time.Time `json:"since"`
	// Fight is the one in which it was won, if any.
	Fight    int `json:"fight,omitempty"`
	Defences int `json:"defences,omitempty"`
}

func titleCalled(t *rounds.Table, name string) *title {
	return rounds.State[title](t, "title/"+parser.Fold(name))
}

// current returns a vacancy that is not stored, for a title that nobody has had.
func (own *title) current() *reign {
	if len(own.Reigns) == 0 {
		return &reign{}
	}
	return &own.Reigns[len(own.Reigns)-1]
}

// Titles returns the names of all.
func Titles(t *rounds.Table) []string {
	return titlesAt(t).Names
}

// Holder returns who holds a title, or nobody.
func Holder(t *rounds.Table, name string) rounds.ID {
	return titleCalled(t, name).current().Holder
}

func titlesOf(t *rounds.Table, id rounds.ID) []string {
	return lists.Filter(Titles(t), func(name string) bool { return Holder(t, name) == id })
}

// FindTitle returns the name of the title that a text is, or is the start of. A "the" before it does not count.
func FindTitle(t *rounds.Table, typed string) (string, error) {
	bare := func(name string) string { return strings.TrimPrefix(parser.Fold(name), "the ") }
	wanted, all := bare(parser.Unquote(typed)), Titles(t)
	if name, found := lists.Find(all, func(name string) bool { return bare(name) == wanted }); found {
		return name, nil
	}
	switch begun := lists.Filter(all, func(name string) bool { return strings.HasPrefix(bare(name), wanted) }); {
	case len(all) == 0:
		return "", contract.Idlef("This table has no titles. A CM makes one with !title add NAME")
	case len(begun) == 1 && wanted != "":
		return begun[0], nil
	}
	return "", rounds.Refusef("No one title is called %s. Choose from %s.", parser.Quote(parser.Unquote(typed)), rounds.Some(all, "and"))
}

func crown(t *rounds.Table, name string, holder rounds.ID, fight int) {
	own := titleCalled(t, name)
	own.Reigns = append(own.Reigns[max(0, len(own.Reigns)+1-maxReigns):], reign{Holder: holder, Since: t.Now, Fight: fight})
}

func vacate(t *rounds.Table, name string) {
	crown(t, name, 0, 0)
	t.Narrate(rounds.Event{Kind: titleChanged, What: name}, "%s is vacant.", rounds.Bold(name))
}

// AtStake reports whether a title can still be fought for by two. A vacant one can only in a duel that a CM has booked.
func AtStake(t *rounds.Table, name string, pair []rounds.ID, booked bool) bool {
	holder := Holder(t, name)
	return slices.Contains(Titles(t), name) && (slices.Contains(pair, holder) || holder == 0 && booked)
}

// settleTitle counts only a ranked bout as a defence, so that two friends cannot run them up.
func (r *Result) settleTitle(t *rounds.Table) {
	current, event := titleCalled(t, r.Title).current(), rounds.Event{Kind: titleChanged, Fight: r.Fight, What: r.Title}
	switch winner := r.winner(); {
	case winner != 0 && winner != current.Holder:
		crown(t, r.Title, winner, r.Fight)
		t.Narrate(event, "%s now holds %s.", refOf(t, winner), rounds.Bold(r.Title))
	case current.Holder == 0:
		t.Narrate(event, "%s stays vacant.", rounds.Bold(r.Title))
	default:
		if winner != 0 && !r.Unranked {
			current.Defences++
		}
		t.Narrate(event, "%s keeps %s.", refOf(t, current.Holder), rounds.Bold(r.Title))
	}
}

// voidTitle takes back a title that its winner still holds, or else a defence of it.
func (r *Result) voidTitle(t *rounds.Table) {
	own := titleCalled(t, r.Title)
	if r.winner() == 0 || own.current().Holder != r.winner() {
		return
	}
	if current := own.current(); current.Fight != r.Fight {
		if !r.Unranked && !r.Time.Before(current.Since) {
			current.Defences = max(0, current.Defences-1)
		}
		return
	}
	own.Reigns = own.Reigns[:len(own.Reigns)-1]
	if former := own.current().Holder; former == 0 || t.Sheet(former).Head().Deleted {
		vacate(t, r.Title)
	} else {
		t.Narrate(rounds.Event{Kind: titleChanged, What: r.Title}, "%s goes back to %s.", rounds.Bold(r.Title), refOf(t, former))
	}
}

func publicTitle(t *rounds.Table, name string) contract.Title {
	shown := contract.Title{Name: name}
	for _, past := range slices.Backward(titleCalled(t, name).Reigns) {
		if past.Holder != 0 || shown.Reigns == nil {
			shown.Reigns = append(shown.Reigns, contract.Reign{Holder: refOf(t, past.Holder), Since: past.Since, Defences: past.Defences})
		}
	}
	if shown.Reigns == nil {
		shown.Reigns = []contract.Reign{{}}
	}
	return shown
}
