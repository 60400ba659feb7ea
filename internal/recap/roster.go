package recap

import (
	"cmp"
	"maps"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

// mostSheets bounds what a roster remembers of a journal that has seen years of goblins.
const mostSheets = 20_000

// sheetKey is needed because each game numbers its own sheets.
type sheetKey struct {
	game string
	id   rounds.ID
}

// sheet is what the journal has told of a sheet so far.
type sheet struct {
	sheetKey
	name string
	// player is a nick. person is known once they have given a command as the character.
	player string
	person rounds.PersonID
	npc    bool
	// acted is set once its player has done something with it.
	acted bool
	// holder is the character at the top of its holders, if it has any.
	holder *sheet
	// fight is the last that it was in.
	fight *fight
	// standing is the last that its game stored, if any.
	standing rounds.Member
}

// root returns the character that a sheet belongs to, which may be itself.
func (s *sheet) root() *sheet {
	return cmp.Or(s.holder, s)
}

// isPlayedBy goes by the person where it can, since nicks change.
func (s *sheet) isPlayedBy(person rounds.PersonID, nick string) bool {
	root := s.root()
	if root.person != 0 && person != 0 {
		return root.person == person
	}
	return parser.Fold(root.player) == parser.Fold(nick)
}

// playerKey names a player by their person, or else by their folded nick.
type playerKey struct {
	nick   string
	person rounds.PersonID
}

// roster follows one game's entries to know who plays whom, and who is in which fight.
// It is given only what the export may show.
type roster struct {
	game
	upgraders []contract.Upgrader
	sheets    map[rounds.ID]*sheet
	playing   map[playerKey]*sheet
	// open has under 0 a fight whose events have no number, as in format 1.
	open map[int]*fight
	// week is the current one, once one has ended.
	week int
}

func newRoster(g game) *roster {
	r := &roster{game: g, sheets: map[rounds.ID]*sheet{}, playing: map[playerKey]*sheet{}, open: map[int]*fight{}}
	for _, newUpgrader := range g.Events.Upgraders {
		r.upgraders = append(r.upgraders, newUpgrader())
	}
	return r
}

// find returns a blank sheet for one that is not known.
func (r *roster) find(ref rounds.Ref) *sheet {
	if s := r.sheets[ref.ID]; s != nil {
		return s
	}
	return &sheet{sheetKey: sheetKey{r.name, ref.ID}, name: ref.Name}
}

// remember is find that keeps the sheet, under its latest name.
func (r *roster) remember(ref rounds.Ref) *sheet {
	s := r.find(ref)
	s.name = ref.Name
	if ref.ID != 0 {
		r.sheets[ref.ID] = s
	}
	return s
}

// characterOf returns whom someone plays now, or nil.
func (r *roster) characterOf(person rounds.PersonID, nick string) *sheet {
	s := cmp.Or(r.playing[playerKey{person: person}], r.playing[playerKey{nick: parser.Fold(nick)}])
	if s == nil || s.npc || r.sheets[s.id] != s || !s.isPlayedBy(person, nick) {
		return nil
	}
	return s
}

// assign gives a character to a player, who speaks as it if they have no other.
func (r *roster) assign(s *sheet, nick string) {
	if nick == rounds.None {
		nick = ""
	}
	s.player = nick
	if nick != "" && r.characterOf(0, nick) == nil {
		r.playing[playerKey{nick: parser.Fold(nick)}] = s.root()
	}
}

// follow takes in an entry that stands, and returns those of its events that are to be told.
func (r *roster) follow(entry *journal.Entry) (told []event) {
	r.trim()
	events := entry.Events
	for _, upgrade := range r.upgraders {
		events = upgrade(events)
	}
	var sides []rounds.Event
	for _, e := range events {
		r.followSheets(e)
		if e.Kind == contract.Side {
			sides = append(sides, e)
		}
		if isMetadata(e) {
			continue
		}
		f := r.followFight(e)
		if f != nil {
			f.last = entry.Number
		}
		if e.Kind == rounds.FightEnded {
			f.sides, sides = sides, nil
		}
		told = append(told, event{e, f})
	}
	// In an override, the character may be someone else's.
	if entry.Character.ID != 0 && !entry.Override {
		r.followPlayer(entry)
	}
	return told
}

func (r *roster) followPlayer(entry *journal.Entry) {
	s := r.remember(entry.Character)
	s.acted = s.acted || slices.ContainsFunc(entry.Events, func(e rounds.Event) bool {
		isUpkeep := e.Kind == rounds.SheetMade || e.Kind == rounds.SheetEdited || e.Kind == rounds.Booked
		return e.Actor.ID == s.id && !isUpkeep
	})
	if !s.npc {
		s.root().player, s.root().person = entry.Nick, entry.Person
	}
	r.playing[playerKey{person: entry.Person}] = s
	r.playing[playerKey{nick: parser.Fold(entry.Nick)}] = s
}

func (r *roster) followSheets(e rounds.Event) {
	if e.View != nil {
		r.followView(e)
	}
	for _, target := range e.Targets {
		madeOrEdited := e.Kind == rounds.SheetMade || e.Kind == rounds.SheetEdited
		if r.hasRole(e, contract.Claims) || madeOrEdited && isPossession(e) {
			s := r.remember(target)
			s.holder, s.npc = r.remember(e.Actor), false
		}
		switch {
		case r.makesCharacter(e):
			s := r.remember(target)
			s.npc = r.rules.Kind(e.What).NPC
			r.assign(s, cmp.Or(e.Detail, contract.OldField(e.New, rounds.PlayerField.Name)))
		case e.Kind == rounds.SheetEdited:
			s := r.find(target)
			s.name = target.Name
			if e.What == rounds.PlayerField.Name {
				s.person = 0
				r.assign(s, e.New)
			}
		case e.Kind == rounds.SheetDeleted:
			delete(r.sheets, target.ID)
		}
	}
}

func (g game) makesCharacter(e rounds.Event) bool {
	return e.Kind == rounds.SheetMade && g.rules.Kind(e.What) != nil && g.rules.Kind(e.What).Playable
}

func (r *roster) followView(e rounds.Event) {
	for _, m := range e.View.Members {
		s := r.remember(m.Ref)
		if e.Kind == contract.Standing {
			s.standing = m
			continue
		}
		s.npc = m.NPC
		if m.NPC {
			s.holder = nil
		}
		r.assign(s.root(), m.Player)
	}
}

// standings returns a member for each character that has a standing, highest gauges first.
func (r *roster) standings() (members []rounds.Member) {
	for _, s := range r.sheets {
		if s.holder == nil && s.standing.ID != 0 {
			members = append(members, rounds.Member{Ref: rounds.Ref{ID: s.id, Name: s.name}, Gauges: s.standing.Gauges})
		}
	}
	byValue := func(a, b rounds.Gauge) int { return cmp.Compare(a.Value, b.Value) }
	slices.SortFunc(members, func(a, b rounds.Member) int {
		return cmp.Or(slices.CompareFunc(b.Gauges, a.Gauges, byValue), cmp.Compare(a.ID, b.ID))
	})
	return members
}

// trim forgets NPCs first, and everyone if that is not enough.
func (r *roster) trim() {
	if len(r.sheets)+len(r.playing) < mostSheets {
		return
	}
	maps.DeleteFunc(r.sheets, func(_ rounds.ID, s *sheet) bool { return s.root().player == "" && !s.isFighting() })
	if len(r.sheets)+len(r.playing) > mostSheets/2 {
		clear(r.sheets)
		clear(r.playing)
	}
}
