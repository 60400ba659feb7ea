package recap

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"rollbot/internal/journal"
)

const (
	jsonFormat  = "rollbot-export"
	jsonVersion = 1
)

// jsonHead is all of a JSON export but its entries and its talk.
type jsonHead struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	Network string          `json:"network"`
	Room    string          `json:"room"`
	Zone    string          `json:"zone"`
	Fight   int             `json:"fight,omitempty"`
	Scene   int             `json:"scene,omitempty"`
	Since   time.Time       `json:"since,omitzero"`
	Until   time.Time       `json:"until,omitzero"`
	Filters Filters         `json:"filters"`
	Scenes  []journal.Scene `json:"scenes"`
	// First and Last number the entries, of which none is left out, or the
	// draws would have gaps.
	First uint64     `json:"first"`
	Last  uint64     `json:"last"`
	Seeds []*seedUse `json:"seeds"`
	// Checksum is of all the dice.
	Checksum string `json:"dice_checksum"`
}

type jsonEntry struct {
	*journal.Entry
	Undone bool `json:"undone,omitempty"`
}

// writeJSON writes one object, with a line for each entry and each line of talk.
func writeJSON(w *bufio.Writer, r *reader) {
	survey, sum := diceSurvey{seeds: []*seedUse{}}, newChecksum()
	for entry := range r.entries("reading") {
		survey.add(entry)
		sum.add(entry)
	}
	survey.reveal(r)
	head, err := json.Marshal(jsonHead{
		Format: jsonFormat, Version: jsonVersion, Network: r.room.Network, Room: r.room.name, Zone: r.zone.String(),
		Fight: r.fight.Number, Scene: r.scene.Number, Since: r.span.since, Until: r.span.until, Filters: r.filters,
		Scenes: append([]journal.Scene{}, r.overlapped()...), First: r.first, Last: r.last, Seeds: survey.seeds, Checksum: sum.String(),
	})
	r.fail(err)
	fmt.Fprintf(w, "%s,\n\"entries\":[", bytes.TrimSuffix(head, []byte("}")))
	separator := "\n"
	element := func(data []byte, err error) {
		r.fail(err)
		fmt.Fprintf(w, "%s%s", separator, data)
		separator = ",\n"
	}
	for entry := range r.entries("writing") {
		element(json.Marshal(jsonEntry{entry, r.undone.has(entry.Number)}))
	}
	fmt.Fprintf(w, "\n],\n\"talk\":[")
	separator = "\n"
	for talk := range r.talk() {
		element(json.Marshal(talk))
	}
	fmt.Fprintf(w, "\n]}\n")
}
