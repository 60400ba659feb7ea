package upkeep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

// Pruning says what Prune drops.
type Pruning struct {
	Before time.Time
	// History drops all entries, fights, scenes and talk, and not only look-ups and refusals.
	History bool
}

// ErrNothingOld is why Prune has done nothing.
var ErrNothingOld = errors.New("nothing is that old, or it has been pruned already")

type pruner struct {
	Pruning
	isLookup func(game, line string) bool
	first    map[storage.TableID]uint64
	// lastDropped holds the number of each table's last scene that goes.
	lastDropped            map[storage.TableID]int
	emptied, dropped, talk int
}

// Prune drops what is old. A look-up or a refusal keeps its number, time and dice,
// so that the journal and the seed's draws have no gap. isLookup tells a game's lines that only ask something.
func (j Job) Prune(ctx context.Context, what Pruning, isLookup func(game, line string) bool) (string, error) {
	p := &pruner{Pruning: what, isLookup: isLookup}
	p.first, p.lastDropped = map[storage.TableID]uint64{}, map[storage.TableID]int{}
	tables, err := Tables(j.DB)
	if err != nil {
		return "", err
	}
	worthIt := false
	for _, t := range tables {
		found, err := p.survey(ctx, j.DB, t)
		if err != nil {
			return "", err
		}
		worthIt = worthIt || found
	}
	if !worthIt {
		return "", ErrNothingOld
	}
	err = j.rewrite(ctx, storage.Edit{FirstEntries: p.first, Entry: p.entry, Note: p.note})
	report := fmt.Sprintf("Look-ups and refusals emptied: %d.", p.emptied)
	if what.History {
		report = fmt.Sprintf("Entries dropped: %d, with %s of talk. ", p.dropped, rounds.Count(p.talk, "line")) + report
	}
	return report, err
}

// survey finds where a table's history is cut, and reports whether it has anything to lose.
func (p *pruner) survey(ctx context.Context, db *storage.DB, t Table) (found bool, err error) {
	cut := t.First
	for entry, err := range journal.Entries(db, t.ID, t.First) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return false, err
		}
		if !entry.Time.Before(p.Before) && entry.Time.After(time.Now()) {
			continue // A wrong clock dated it, and it must not shield the old entries behind it.
		}
		if !entry.Time.Before(p.Before) || found && !p.History {
			break
		}
		// The last entry stays, so that a table still knows when it was played at.
		cut, found = min(entry.Number+1, t.Last), found || p.isOldLookupOrRefusal(entry)
	}
	if !p.History {
		return found, nil
	}
	fights, fightsErr := journal.Read(db, t.ID, journal.Index.Fights)
	scenes, scenesErr := journal.Read(db, t.ID, journal.Index.Scenes)
	var spans [][2]uint64
	for _, fight := range fights {
		spans = append(spans, [2]uint64{fight.First, fight.Last})
	}
	for _, scene := range scenes {
		spans = append(spans, [2]uint64{scene.First, scene.Last})
	}
	// A fight or a scene is kept whole or not at all.
	slices.SortFunc(spans, func(a, b [2]uint64) int { return cmp.Compare(b[0], a[0]) })
	for _, span := range spans {
		if span[0] < cut && (span[1] == 0 || span[1] >= cut) {
			cut = span[0]
		}
	}
	for _, scene := range scenes {
		if scene.First < cut {
			p.lastDropped[t.ID] = scene.Number
		}
	}
	err = cmp.Or(fightsErr, scenesErr)
	p.first[t.ID], p.dropped = cut, p.dropped+int(cut-t.First)
	return found || cut > t.First, err
}

func (p *pruner) isOldLookupOrRefusal(entry *journal.Entry) bool {
	told := entry.Events != nil || entry.Struck != nil || entry.Restored != nil
	return entry.Time.Before(p.Before) && !told && (entry.Line != "" || entry.Replies != nil) &&
		(entry.Refused || entry.Line == "" || !entry.Override && p.isLookup(entry.Game, entry.Line))
}

func (p *pruner) entry(_ storage.TableID, data []byte) ([]byte, error) {
	if bytes.Contains(data, []byte(`,"events":[`)) {
		return data, nil
	}
	entry, err := journal.Decode(data)
	if err != nil || !p.isOldLookupOrRefusal(entry) {
		return data, err
	}
	p.emptied++
	return journal.Encode(&journal.Entry{
		Number: entry.Number, Table: entry.Table, Game: entry.Game, Time: entry.Time,
		Refused: entry.Refused, Draws: entry.Draws,
	})
}

func (p *pruner) note(table storage.TableID, space, key string, value []byte) ([]byte, error) {
	kind, _, _ := strings.Cut(key, "/")
	switch {
	case space == "talk":
		if scene, _ := strconv.Atoi(kind); scene <= p.lastDropped[table] {
			p.talk++
			return nil, nil
		}
	case space == "journal" && (kind == "fight" || kind == "scene"):
		var span journal.Fight // A scene has its First under the same key.
		if err := json.Unmarshal(value, &span); err != nil || span.First < p.first[table] {
			return nil, err
		}
	}
	return value, nil
}
