package recap

import (
	"fmt"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/rounds"
)

// seedUse is what a selection drew from one seed.
type seedUse struct {
	Number int `json:"number"`
	// SHA256 is empty if the seed was neither announced here nor revealed.
	SHA256 string `json:"sha256,omitempty"`
	// Seed is nil while it is in use.
	Seed *dice.Seed `json:"seed,omitempty"`
	// The draws are numbered from From up to, but not including, To.
	From uint64 `json:"from"`
	To   uint64 `json:"to"`
}

// diceTally counts a selection's dice.
type diceTally struct {
	seeds   []*seedUse
	sources map[journal.Source]uint64
}

// sources lists them as a reader should be told of them.
var sources = []journal.Source{
	journal.Fair, journal.Void, journal.Forced, journal.Adopted, journal.Scripted, journal.Secret,
}

// seed relies on a table using its seeds in order.
func (d *diceTally) seed(number int) *seedUse {
	if last := len(d.seeds) - 1; last < 0 || d.seeds[last].Number != number {
		d.seeds = append(d.seeds, &seedUse{Number: number})
	}
	return d.seeds[len(d.seeds)-1]
}

func (d *diceTally) add(entry *journal.Entry) {
	if d.sources == nil {
		d.sources = map[journal.Source]uint64{}
	}
	for _, draw := range entry.Draws {
		d.sources[draw.Source]++
		if draw.Seed == 0 {
			continue
		}
		use := d.seed(draw.Seed)
		if use.To == 0 {
			use.From = draw.Number
		}
		use.To = draw.Number + 1
	}
	for _, e := range entry.Events {
		switch e.Kind {
		case rounds.SeedAnnounced:
			d.seed(e.Amount).SHA256 = e.New
		case rounds.SeedRevealed:
			d.seed(e.Amount)
		}
	}
}

// revealed adds the seed if the table has published it, within the selection or since.
func (r *reader) revealed(use *seedUse) *seedUse {
	published, err := journal.Read(r.room.library.DB, r.room.ID, func(x journal.Index) (journal.Seed, error) {
		return x.Seed(use.Number)
	})
	r.fail(err)
	if published.Number != 0 {
		use.Seed, use.SHA256 = &published.Seed, published.Seed.Commitment()
	}
	return use
}

func (d *diceTally) notes(r *reader) []string {
	const mostShown = 3
	var counts, notes []string
	for _, source := range sources {
		if count := d.sources[source]; count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", source))
		}
	}
	if counts != nil {
		notes = append(notes, "Dice: "+rounds.Series(counts, "and")+".")
	}
	for _, use := range d.seeds {
		if use.To == 0 || len(notes) > mostShown {
			continue
		}
		if r.revealed(use).Seed == nil {
			notes = append(notes, fmt.Sprintf("Seed %d is still in use, so its dice cannot be checked yet.", use.Number))
		} else {
			notes = append(notes, fmt.Sprintf("Seed %d, with the SHA-256 %s, is revealed: rollbot verify checks its dice in the JSON export.", use.Number, use.SHA256))
		}
	}
	return notes
}
