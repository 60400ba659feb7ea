package recap

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"rollbot/internal/journal"
)

const (
	jsonFormat  = "rollbot-export"
	jsonVersion = 1
)

// jsonHead starts a JSON export.
type jsonHead struct {
	Format  string    `json:"format"`
	Version int       `json:"version"`
	Network string    `json:"network"`
	Room    string    `json:"room"`
	Zone    string    `json:"zone"`
	Fight   int       `json:"fight,omitempty"`
	Scene   int       `json:"scene,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	Until   time.Time `json:"until,omitzero"`
	Filters Filters   `json:"filters"`
	// First and Last number the entries, of which none is left out, or the
	// draws would have gaps.
	First uint64 `json:"first"`
	Last  uint64 `json:"last"`
}

type jsonEntry struct {
	*journal.Entry
	Undone bool `json:"undone,omitempty"`
}

// writeJSON writes one object, with a line for each element of its lists.
func writeJSON(w *bufio.Writer, r *reader) {
	head, err := json.Marshal(jsonHead{
		Format: jsonFormat, Version: jsonVersion, Network: r.room.Network, Room: r.room.name,
		Fight: r.fight.Number, Scene: r.scene.Number, Since: r.span.since, Until: r.span.until,
		Zone: r.room.zone.String(), Filters: r.filters, First: r.first, Last: r.last,
	})
	r.fail(err)
	fmt.Fprintf(w, "%s,\n", bytes.TrimSuffix(head, []byte("}")))

	var dice diceTally
	sum := newChecksum()
	r.fail(writeList(w, "scenes", slices.Values(r.overlappingScenes()), func(scene journal.Scene) journal.Scene {
		scene.Title = r.filters.talk(scene.Title)
		return scene
	}))
	r.fail(writeList(w, "entries", r.entries("writing", r.first, r.last, nil), func(entry *journal.Entry) jsonEntry {
		r.filters.apply(entry)
		dice.add(entry)
		sum.add(entry)
		return jsonEntry{entry, r.undone.has(entry.Number)}
	}))
	r.fail(writeList(w, "talk", r.talk(), func(talk journal.Talk) journal.Talk {
		talk.Person, talk.Prefixed = 0, false // These are the bot's own.
		return talk
	}))
	r.fail(writeList(w, "seeds", slices.Values(dice.seeds), r.revealed))
	fmt.Fprintf(w, "\"dice_checksum\":\"%s\"}\n", sum)
}

func writeList[T, Element any](w *bufio.Writer, key string, items iter.Seq[T], element func(T) Element) error {
	fmt.Fprintf(w, "%q:[", key)
	separator := "\n"
	for item := range items {
		data, err := json.Marshal(element(item))
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s%s", separator, data)
		separator = ",\n"
	}
	fmt.Fprintf(w, "\n],\n")
	return nil
}
