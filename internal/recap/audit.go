package recap

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/rounds"
)

// mostItemised bounds how many entries with dice that no seed gave are listed.
const mostItemised = 50

// checksum notices an edit to a die that cannot be recomputed. It is no proof,
// since a forger can compute it too.
type checksum struct{ hash.Hash }

func newChecksum() checksum { return checksum{sha256.New()} }

func (c checksum) add(entry *journal.Entry) {
	for _, d := range entry.Draws {
		_, _ = fmt.Fprintf(c, "%d %d %d %s\n", entry.Number, d.Sides, d.Face, d.Source) // A hash takes any write.
	}
}

func (c checksum) String() string { return hex.EncodeToString(c.Sum(nil)) }

// audit follows an export's dice in order.
type audit struct {
	head      manifest
	nextEntry uint64
	seeds     map[int]*seedAudit
	// latest is the seed of the last draw.
	latest int
	sum    checksum
	tally  diceTally
	// itemised are the first few entries with dice that no seed gave, and unlisted counts the rest.
	itemised []string
	unlisted int
}

type seedAudit struct {
	*seedUse
	next uint64
	// stream is nil if the seed is not revealed.
	stream *dice.Stream
}

func newAudit(head manifest) (*audit, error) {
	a := &audit{head: head, nextEntry: head.First, seeds: map[int]*seedAudit{}, sum: newChecksum()}
	for _, use := range head.Seeds {
		if use == nil || a.seeds[use.Number] != nil {
			return nil, errors.New("its list of seeds has a blank or a repeat")
		}
		seed := &seedAudit{seedUse: use, next: use.From}
		a.seeds[use.Number] = seed
		if use.Seed == nil {
			continue
		}
		if use.Seed.Commitment() != use.SHA256 {
			return nil, fmt.Errorf("seed %d does not have the SHA-256 that is given for it", use.Number)
		}
		seed.stream = dice.NewStream(*use.Seed, use.From)
	}
	return a, nil
}

func (a *audit) entry(entry *journal.Entry) error {
	if entry.Number != a.nextEntry {
		return fmt.Errorf("entry %d stands where entry %d should: one is missing or out of order", entry.Number, a.nextEntry)
	}
	a.nextEntry++
	a.sum.add(entry)
	a.tally.add(entry)
	for i, draw := range entry.Draws {
		if err := a.draw(draw); err != nil {
			return fmt.Errorf("entry %d, die %d: %w", entry.Number, i+1, err)
		}
	}
	for _, e := range entry.Events {
		if err := a.announcement(e); err != nil {
			return fmt.Errorf("entry %d: %w", entry.Number, err)
		}
	}
	a.itemise(entry)
	return nil
}

func (a *audit) draw(d journal.Draw) error {
	seed := a.seeds[d.Seed]
	switch {
	case !slices.Contains(sources, d.Source):
		return fmt.Errorf("no die has the source %q", d.Source)
	case d.Sides > dice.MaxSides || d.Face < 1 || d.Face > d.Sides:
		return fmt.Errorf("a d%d has no face %d", d.Sides, d.Face)
	case d.Source != journal.Fair && d.Source != journal.Void:
		return nil
	case seed == nil:
		return fmt.Errorf("its seed, %d, is not listed", d.Seed)
	case d.Seed < a.latest:
		return fmt.Errorf("it is from seed %d after seed %d: a die is out of order", d.Seed, a.latest)
	case d.Number != seed.next:
		return fmt.Errorf("it is draw %d of seed %d, where draw %d should be: a die is missing or out of order", d.Number, d.Seed, seed.next)
	}
	a.latest, seed.next = d.Seed, seed.next+1
	if seed.stream == nil {
		return nil
	}
	if face := seed.stream.Draw(d.Sides); face != d.Face {
		return fmt.Errorf("the d%d shows %d, but seed %d gives %d: it was changed", d.Sides, d.Face, d.Seed, face)
	}
	return nil
}

// announcement checks the list of seeds against what the room was told.
func (a *audit) announcement(e rounds.Event) error {
	seed := a.seeds[e.Amount]
	switch revealed := seed != nil && seed.Seed != nil; {
	case e.Kind == rounds.SeedAnnounced && (seed == nil || seed.SHA256 != e.New):
		return fmt.Errorf("seed %d is not the one that was announced", e.Amount)
	case e.Kind == rounds.SeedRevealed && (!revealed || hex.EncodeToString(seed.Seed[:]) != e.New):
		return fmt.Errorf("seed %d is not the one that was revealed", e.Amount)
	default:
		return nil
	}
}

func (a *audit) itemise(entry *journal.Entry) {
	for _, source := range []journal.Source{journal.Forced, journal.Scripted, journal.Adopted} {
		var faces []string
		for _, d := range entry.Draws {
			if d.Source == source {
				faces = append(faces, fmt.Sprintf("%d on a d%d", d.Face, d.Sides))
			}
		}
		switch {
		case faces == nil:
		case len(a.itemised) == mostItemised:
			a.unlisted++
		default:
			item := fmt.Sprintf("  entry %d, %s: %s", entry.Number, source, rounds.Some(faces, "and"))
			a.itemised = append(a.itemised, item)
		}
	}
}

func (a *audit) finish() error {
	if a.nextEntry != a.head.Last+1 {
		return fmt.Errorf("its entries should run from %d to %d, but it has %d", a.head.First, a.head.Last, a.nextEntry-a.head.First)
	}
	for _, use := range a.head.Seeds {
		if next := a.seeds[use.Number].next; next != use.To {
			return fmt.Errorf("seed %d should have %d draws here, but has %d: a die is missing or added", use.Number, use.To-use.From, next-use.From)
		}
	}
	if a.sum.String() != a.head.Checksum {
		return errors.New("the dice do not match their checksum: one that cannot be recomputed was changed, dropped or moved")
	}
	return nil
}

func (a *audit) report() string {
	var lines []string
	var checked, unchecked int
	for _, use := range a.head.Seeds {
		count := int(use.To - use.From)
		switch drawn := fmt.Sprintf("Seed %d, draws %d to %d", use.Number, use.From, use.To-1); {
		case count == 0:
		case use.Seed == nil:
			unchecked += count
			lines = append(lines, drawn+": unchecked, as the seed is not yet revealed.")
		default:
			checked += count
			lines = append(lines, drawn+": all match. Its SHA-256 is "+use.SHA256+".")
		}
	}
	totals := []string{fmt.Sprint(checked, " checked"), fmt.Sprint(unchecked, " unchecked")}
	for _, source := range sources {
		if count := a.tally.sources[source]; count > 0 && source != journal.Fair && source != journal.Void {
			totals = append(totals, fmt.Sprint(count, " ", source))
		}
	}
	if a.itemised != nil {
		lines = append(append(lines, "Not drawn from a seed:"), a.itemised...)
	}
	if a.unlisted > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", a.unlisted))
	}
	return strings.Join(append(lines, "No fault found. Dice: "+strings.Join(totals, ", ")+".\n"), "\n")
}
