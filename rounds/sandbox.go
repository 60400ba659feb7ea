package rounds

import (
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Sandbox is a copy of a game's state, on which slow work can play the real
// rules without touching the table or its dice.
type Sandbox struct {
	game           *Game
	now            time.Time
	host           *sandboxHost
	records, notes *frozen
}

// Sandbox copies the game as it was before this command.
func (t *Table) Sandbox() *Sandbox {
	// A fixed seed gives the same question the same answer.
	host := &sandboxHost{dice: rand.New(rand.NewPCG(1, 2)), rules: map[*Rule]string{}}
	for _, rule := range slices.Concat(CommonRules, t.Game.Rules) {
		host.rules[rule] = t.RuleValue(rule)
	}
	return &Sandbox{game: t.Game, now: t.Now, host: host, records: freeze(t.Records), notes: freeze(t.Notes)}
}

// Table returns a fresh table in the copied state. It says and records nothing.
func (s *Sandbox) Table() *Table {
	return &Table{mute: true, Env: Env{
		Host: s.host, Game: s.game, Now: s.now,
		Records: &overlay{base: s.records}, Notes: &overlay{base: s.notes},
	}}
}

// sandboxHost has dice and house rules, and no people.
type sandboxHost struct {
	dice  *rand.Rand
	rules map[*Rule]string
}

const errSandbox = Refusal("That cannot be done in a simulation.")

func (h *sandboxHost) Draw(_ PersonID, _ string, sides int) int   { return h.dice.IntN(sides) + 1 }
func (h *sandboxHost) RuleValue(rule *Rule) string                { return h.rules[rule] }
func (*sandboxHost) Nick(PersonID) string                         { return "" }
func (*sandboxHost) Person(string) (PersonID, error)              { return 0, errSandbox }
func (*sandboxHost) NextFight() int                               { return 1 }
func (*sandboxHost) Macro(string) (string, bool)                  { return "", false }
func (*sandboxHost) Notify(PersonID, string)                      {}
func (*sandboxHost) Later(Audience, func() (string, error)) error { return errSandbox }

// frozen is the contents of a Store, shared by the tables of one Sandbox.
type frozen struct {
	sorted []string
	values map[string][]byte
}

func freeze(store Store) *frozen {
	f := &frozen{values: map[string][]byte{}}
	// Keys that start with ~ are a game's archive, which grows without end, and which no rule reads.
	for first := range 256 {
		if first == '~' {
			continue
		}
		for key, value := range store.Scan(string([]byte{byte(first)})) {
			f.sorted, f.values[key] = append(f.sorted, key), slices.Clone(value)
		}
	}
	return f
}

// overlay is a Store that keeps its changes to itself.
type overlay struct {
	base    *frozen
	changed map[string][]byte
}

func (o *overlay) Get(key string) []byte {
	if value, ok := o.changed[key]; ok {
		return value
	}
	return o.base.values[key]
}

func (o *overlay) Put(key string, value []byte) {
	if o.changed == nil {
		o.changed = map[string][]byte{}
	}
	o.changed[key] = value
}

func (o *overlay) Scan(prefix string) iter.Seq2[string, []byte] {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(o.changed)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
	first, _ := slices.BinarySearch(o.base.sorted, prefix)
	for _, key := range o.base.sorted[first:] {
		if !strings.HasPrefix(key, prefix) {
			break
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return func(yield func(string, []byte) bool) {
		for _, key := range slices.Compact(keys) {
			if value := o.Get(key); len(value) > 0 && !yield(key, value) {
				return
			}
		}
	}
}
