package table

import (
	"slices"

	"rollbot/internal/jobs"
	"rollbot/rounds"
	"rollbot/storage"
)

// Attempt runs a handler that may refuse, after which its line may be read again.
// On a refusal, the game's records go back to what the table last saved.
//
// Words that were said, dice that were drawn and changes to the table around the
// game are not taken back here. After those, the whole action must be refused.
func (a *Action) Attempt(handler func() error) (result Attempted) {
	before, firstPut := a.lasting(), len(a.puts)
	a.attempts++
	defer func() { a.attempts-- }()
	result.Err = handler()
	if result.Err == nil || a.lasting() != before || a.Table.Save() != nil {
		return result
	}
	// Saving has shown which records the handler changed.
	for _, put := range slices.Backward(a.puts[firstPut:]) {
		put.space.Put(put.key, put.old)
	}
	result.TakenBack, result.Reloaded = true, len(a.puts) > firstPut
	a.puts = a.puts[:firstPut]
	if result.Reloaded {
		a.Table.Forget()
	}
	return result
}

// Attempted is what came of an Attempt.
type Attempted struct {
	Err error
	// TakenBack is set for a refusal that has left nothing behind.
	TakenBack bool
	// Reloaded is set if the records were dropped to that end, so that pointers to them are stale.
	Reloaded bool
}

// lasting counts what an Attempt cannot take back.
type lasting struct {
	table                      *rounds.Table
	job                        *jobs.Job
	events, said, draws, notes int
}

func (a *Action) lasting() lasting {
	t := a.Table
	return lasting{t, a.Job, len(t.SpokenEvents()), len(t.Spoken()), len(a.Dice.Draws), a.Book.Writes()}
}

// put is a change to a game's store, with what it replaced.
type put struct {
	space *storage.Space
	key   string
	old   []byte
}

// watchedStore is a game's store, which remembers what is put in it during an Attempt.
type watchedStore struct {
	*storage.Space
	action *Action
}

func (s *watchedStore) Put(key string, value []byte) {
	if s.action.attempts > 0 {
		s.action.puts = append(s.action.puts, put{s.Space, key, s.Get(key)})
	}
	s.Space.Put(key, value)
}
