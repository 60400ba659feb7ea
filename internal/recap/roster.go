package recap

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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

// sheet is what the journal has told of a character so far.
type sheet struct {
	sheetKey
	name string
	// player is a nick. person is known once they have given a command as the character.
	player string
	person rounds.PersonID
	npc    bool
	// acted is set once its player has done something with it.
	acted bool
	// holder is an avatar's soul, an exarch's god or a warrior's Valkyrie.
	holder *sheet
	// fight is the last that it was in.
	fight *fight
	estate
}

// root returns the character that a sheet belongs to, which may be itself.
func (s *sheet) root() *sheet {
	return cmp.Or(s.holder, s)
}

// playerKey names a player in a game by their person, or else by their nick.
type playerKey struct {
	game, nick string
	person     rounds.PersonID
}

// roster follows a journal to know who plays whom, and who is in which fight.
// It is given only what the export may show.
type roster struct {
	games   []*rounds.Game
	sheets  map[sheetKey]*sheet
	playing map[playerKey]*sheet
	open    map[fightKey]*fight
	// weeks holds the current week of each game in which one has ended.
	weeks map[string]int
	// cms are the first few nicks that were seen to be a CM's.
	cms []string
	// game is the one that was last played, in which talk is spoken.
	game string
}

func newRoster(games []*rounds.Game) *roster {
	return &roster{games: games, sheets: map[sheetKey]*sheet{}, playing: map[playerKey]*sheet{}, open: map[fightKey]*fight{}, weeks: map[string]int{}}
}

// find returns a blank sheet for one that is not known.
func (r *roster) find(game string, ref rounds.Ref) *sheet {
	if s := r.sheets[sheetKey{game, ref.ID}]; s != nil {
		return s
	}
	return &sheet{sheetKey: sheetKey{game, ref.ID}, name: ref.Name}
}

// meet is find that remembers the sheet, under its latest name.
func (r *roster) meet(game string, ref rounds.Ref) *sheet {
	s := r.find(game, ref)
	s.name = ref.Name
	if ref.ID != 0 {
		r.sheets[s.sheetKey] = s
	}
	return s
}

// characterOf returns whom someone plays now, or nil.
func (r *roster) characterOf(game string, person rounds.PersonID, nick string) *sheet {
	s := cmp.Or(r.playing[playerKey{game: game, person: person}], r.playing[playerKey{game: game, nick: parser.Fold(nick)}])
	if s == nil || s.npc || r.sheets[s.sheetKey] != s || !s.isPlayedBy(person, nick) {
		return nil
	}
	return s
}

// speakerOf returns the character that a line of talk is credited to, or nil.
// A CM owns the sheets that they make for others to meet, and narrates until they act as one.
func (r *roster) speakerOf(talk journal.Talk) *sheet {
	s := r.characterOf(r.game, talk.Person, talk.Nick)
	if s != nil && !s.acted && slices.Contains(r.cms, talk.Nick) {
		return nil
	}
	return s
}

// isPlayedBy goes by the person where it can, since nicks change.
func (s *sheet) isPlayedBy(person rounds.PersonID, nick string) bool {
	root := s.root()
	if root.person != 0 && person != 0 {
		return root.person == person
	}
	return parser.Fold(root.player) == parser.Fold(nick)
}

// assign gives a character to a player, who speaks as it if they have no other.
func (r *roster) assign(s *sheet, nick string) {
	s.player = nick
	if nick != "" && r.characterOf(s.game, 0, nick) == nil {
		r.playing[playerKey{game: s.game, nick: parser.Fold(nick)}] = s.root()
	}
}

// follow takes in an entry that stands, and returns the fight of each of its events, or nil.
func (r *roster) follow(entry *journal.Entry) []*fight {
	r.trim()
	fights := make([]*fight, len(entry.Events))
	for i, e := range entry.Events {
		r.followSheets(entry.Game, e)
		r.followEstates(entry.Game, e)
		fights[i] = r.followFight(entry.Game, e)
		if fights[i] != nil {
			fights[i].last = entry.Number
		}
	}
	if entry.Override {
		r.cms = addFew(r.cms, entry.Nick)
	}
	// In an override, the character may be someone else's.
	if entry.Character.ID == 0 || entry.Override {
		return fights
	}
	s := r.meet(entry.Game, entry.Character)
	s.acted = s.acted || slices.ContainsFunc(entry.Events, func(e rounds.Event) bool {
		return e.Actor.ID == s.id && !slices.Contains([]rounds.EventKind{rounds.SheetMade, rounds.SheetEdited, rounds.Booked}, e.Kind)
	})
	if !s.npc {
		s.root().player, s.root().person = entry.Nick, entry.Person
	}
	r.playing[playerKey{game: entry.Game, person: entry.Person}] = s
	r.playing[playerKey{game: entry.Game, nick: parser.Fold(entry.Nick)}] = s
	return fights
}

func (r *roster) followSheets(game string, e rounds.Event) {
	if e.View != nil {
		r.followView(game, e.View)
	}
	if len(e.Targets) == 0 {
		return
	}
	switch target := e.Targets[0]; e.Kind {
	case rounds.SheetMade:
		kind := gameNamed(r.games, game).Kind(e.What)
		if kind == nil || !kind.Playable {
			return
		}
		s := r.meet(game, target)
		s.npc = kind.NPC
		if isHeld(e) {
			s.holder = r.meet(game, e.Actor)
		}
		r.assign(s, described(e.New, "player"))
	case rounds.SheetEdited:
		s := r.find(game, target)
		s.name = target.Name
		if e.What == "player" {
			s.person, s.player = 0, ""
			if e.New != rounds.None {
				r.assign(s, e.New)
			}
		}
	case rounds.SheetDeleted:
		delete(r.sheets, sheetKey{game, target.ID})
	case invaded, recruited:
		s := r.meet(game, target)
		s.holder, s.npc = r.meet(game, e.Actor), false
	}
}

func (r *roster) followView(game string, view *rounds.View) {
	for _, m := range view.Members {
		s := r.meet(game, m.Ref)
		s.npc = m.NPC
		if m.NPC {
			s.holder = nil
		} else if s.holder == nil {
			s.holder = r.holderOf(game, view, m)
		}
		r.assign(s.root(), m.Player)
	}
}

// holderOf reads from a view whose a member is. The view of a fight shows
// avatars in place of the souls that joined it, and notes each as "Kai's".
func (r *roster) holderOf(game string, view *rounds.View, m rounds.Member) *sheet {
	var candidates []*sheet
	if f := cmp.Or(r.open[fightKey{game, view.Fight}], r.open[fightKey{game, 0}]); f != nil {
		if r.find(game, m.Ref).fight == f {
			return nil
		}
		candidates = f.entrants
	}
	for _, place := range view.Order {
		if place.ID == m.ID {
			return nil
		}
	}
	owns := func(name string) bool {
		return strings.HasPrefix(m.Name, name+"'s ") || slices.Contains(m.Notes, name+"'s")
	}
	for _, s := range candidates {
		if owns(s.name) {
			return s
		}
	}
	for _, place := range view.Order {
		if owns(place.Name) {
			return r.meet(game, place.Ref)
		}
	}
	return nil
}

// trim forgets NPCs first, and everyone if that is not enough.
func (r *roster) trim() {
	if len(r.sheets)+len(r.playing) < mostSheets {
		return
	}
	maps.DeleteFunc(r.sheets, func(_ sheetKey, s *sheet) bool { return s.root().player == "" && !s.isFighting() })
	if len(r.sheets)+len(r.playing) > mostSheets/2 {
		clear(r.sheets)
		clear(r.playing)
	}
}
