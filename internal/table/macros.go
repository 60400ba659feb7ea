package table

import (
	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// These are for one person, at all tables together.
const (
	MaxMacros     = 200
	maxMacroBytes = 64_000
)

// Macro is dice that a person has saved.
type Macro struct {
	// Table is Everywhere for one that was saved in private.
	Table storage.TableID `json:"table,omitempty"`
	Name  string          `json:"name"`
	Dice  string          `json:"dice"`
}

// Macros is the speaker's macros.
type Macros struct {
	action *Action
	usable map[string]Macro
	loaded bool
}

func (m *Macros) note() notes.Note[[]Macro] {
	return notes.At[[]Macro](storage.Everywhere, "people", "macros/").Numbered(uint64(m.action.Room.Speaker))
}

func (m *Macros) scope() storage.TableID {
	if m.action.Room.ID.Private() {
		return storage.Everywhere
	}
	return m.action.ID()
}

// Usable returns those that work here, by their folded names. This table's go
// before those for everywhere. In private, all work.
func (m *Macros) Usable() map[string]Macro {
	if m.loaded {
		return m.usable
	}
	m.loaded, m.usable = true, nil
	for _, macro := range m.note().Read(&m.action.Book) {
		if m.usable == nil {
			m.usable = map[string]Macro{}
		}
		name := parser.Fold(macro.Name)
		earlier, taken := m.usable[name]
		outranked := taken && earlier.Table == m.scope()
		if macro.Table == m.scope() || !outranked && (macro.Table == storage.Everywhere || m.action.Room.ID.Private()) {
			m.usable[name] = macro
		}
	}
	return m.usable
}

// Dice is a parser.Macros.
func (m *Macros) Dice(name string) (string, bool) {
	found, ok := m.Usable()[name]
	m.action.Budget.Spend(budget.Key + budget.Bytes(len(found.Dice)))
	return found.Dice, ok
}

// Save saves dice under a name, or refuses if there is no room.
func (m *Macros) Save(name, dice string) error {
	all := lists.Filter(m.note().Read(&m.action.Book), func(old Macro) bool {
		return old.Table != m.scope() || parser.Fold(old.Name) != parser.Fold(name)
	})
	size := len(dice)
	for _, macro := range all {
		size += len(macro.Dice)
	}
	switch {
	case len(all) >= MaxMacros:
		return rounds.Refusef("You have %d macros, which is the most. !macro NAME none deletes one.", MaxMacros)
	case size > maxMacroBytes:
		return rounds.Refusef("Your macros would take more than %d bytes, which is the most. !macro NAME none deletes one.", maxMacroBytes)
	}
	m.note().Write(&m.action.Book, append(all, Macro{m.scope(), name, dice}))
	m.loaded = false
	return nil
}

// Delete deletes a macro.
func (m *Macros) Delete(macro Macro) {
	isOther := func(other Macro) bool { return other != macro }
	m.note().Write(&m.action.Book, lists.Filter(m.note().Read(&m.action.Book), isOther))
	m.loaded = false
}
