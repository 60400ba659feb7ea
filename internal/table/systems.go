package table

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"weak"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/rounds"
	"rollbot/storage"
)

// System names a file that a table keeps, and the version that it has.
type System struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

func fileNote(table storage.TableID, name string) notes.Note[string] {
	return notes.At[string](table, "systems", name)
}

// shelf holds the games that have been read from files. Games are compared by their
// address, so a file has one game for as long as anything holds that.
type shelf struct {
	sync.Mutex
	byDigest map[string]weak.Pointer[rounds.Game]
	// inUse keeps the latest version of each table's from being read again.
	inUse map[shelfKey]*rounds.Game

	readBuiltIn sync.Once
	builtIn     []*rounds.Game
}

type shelfKey struct {
	table storage.TableID
	name  string
}

// systemGame returns the game of a table's file, and reads that only if it must.
func (s *Site) systemGame(table storage.TableID, system System, read func() (*rounds.Game, error)) (game *rounds.Game, err error) {
	s.shelf.Lock()
	defer s.shelf.Unlock()
	if game = s.shelf.byDigest[system.Digest].Value(); game == nil {
		if game, err = read(); err != nil {
			return nil, err
		}
		if s.shelf.byDigest == nil {
			s.shelf.byDigest, s.shelf.inUse = map[string]weak.Pointer[rounds.Game]{}, map[shelfKey]*rounds.Game{}
		}
		s.shelf.byDigest[system.Digest] = weak.Make(game)
	}
	s.shelf.inUse[shelfKey{table, system.Name}] = game
	return game, nil
}

// BuiltInSystems returns those that any table can take a copy of.
func (s *Site) BuiltInSystems() []*rounds.Game {
	s.shelf.readBuiltIn.Do(func() {
		if s.Systems.BuiltIn == nil {
			return
		}
		files, _ := fs.Glob(s.Systems.BuiltIn, "*.toml") // The pattern is sound, and tests read each file.
		for _, file := range files {
			text, _ := fs.ReadFile(s.Systems.BuiltIn, file)
			if game, err := s.Systems.Read(file, string(text)); err == nil {
				s.shelf.builtIn = append(s.shelf.builtIn, game)
			}
		}
	})
	return s.shelf.builtIn
}

// Games returns all that the table can run: every table's, and then its own.
func (s *Settings) Games() []*rounds.Game {
	site, id := s.action.tx.Site, s.action.ID()
	if s.Systems == nil {
		return site.Games
	}
	if s.games == nil {
		s.games = slices.Clip(site.Games)
		for _, system := range s.Systems {
			game, err := site.systemGame(id, system, func() (*rounds.Game, error) {
				return site.Systems.Read(system.Name+".toml", fileNote(id, system.Name).Read(&s.action.Book))
			})
			if err != nil {
				site.Log.Error("cannot read a table's system", "table", id, "error", err)
				continue
			}
			s.games = append(s.games, game)
		}
	}
	return s.games
}

// Keep stores the file of a game that was just read, in the place of any of its name. It returns the game as the table has it.
func (s *Settings) Keep(game *rounds.Game) *rounds.Game {
	text := contract.TraitsOf(game).System.Source
	system := System{game.Name, fmt.Sprintf("%.16x", sha256.Sum256([]byte(text)))}
	s.Drop(game.Name)
	fileNote(s.action.ID(), game.Name).Write(&s.action.Book, text)
	s.Change(func(stored *Stored) { stored.Systems = append(stored.Systems, system) })
	game, _ = s.action.tx.Site.systemGame(s.action.ID(), system, func() (*rounds.Game, error) { return game, nil })
	return game
}

// Drop forgets a file. Its game's sheets stay, in case it returns.
func (s *Settings) Drop(name string) {
	fileNote(s.action.ID(), name).Erase(&s.action.Book)
	s.Change(func(stored *Stored) {
		stored.Systems = lists.Filter(stored.Systems, func(kept System) bool { return kept.Name != name })
	})
}

// GamesAt returns all that a table can run.
func (tx *Tx) GamesAt(id storage.TableID) []*rounds.Game {
	a := &Action{tx: tx, Book: tx.Book()}
	a.Log.Entry.Table = id
	a.Settings.load(a)
	return a.Settings.Games()
}
