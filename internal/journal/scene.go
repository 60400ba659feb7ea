package journal

import (
	"cmp"
	"iter"
	"strconv"
	"time"

	"rollbot/rounds"
	"rollbot/storage"
)

// Scene is a stretch of a table's journal during which talk was recorded.
type Scene struct {
	// Number counts the table's scenes from 1.
	Number  int       `json:"number"`
	Title   string    `json:"title,omitempty"`
	Game    string    `json:"game"`
	Started time.Time `json:"started"`
	First   uint64    `json:"first"`
	// Last is 0 while the scene is open.
	Last uint64 `json:"last,omitempty"`
	// CMs are the nicks of those who were there as it started or ended.
	CMs []string `json:"cms,omitempty"`
	// Lines counts its talk.
	Lines int `json:"lines,omitempty"`
	// Deleted scenes have lost their talk. Their entries stay in the journal.
	Deleted bool `json:"deleted,omitempty"`
}

// Name returns the scene as it is called within a sentence.
func (s Scene) Name() string {
	name := "scene " + strconv.Itoa(s.Number)
	if s.Title != "" {
		name += `, "` + s.Title + `"`
	}
	return name
}

// Talk is a line of ordinary chat. It is kept apart from the journal, so that
// it can be deleted.
type Talk struct {
	// After is the number of the entry that it followed.
	After uint64    `json:"after"`
	Time  time.Time `json:"time"`
	Nick  string    `json:"nick"`
	Text  string    `json:"text"`
	// Action is set for "/me".
	Action bool `json:"action,omitempty"`
	// Prefixed is set for a line that starts as a command does, but is none of the bot's.
	Prefixed bool `json:"prefixed,omitempty"`
	// Person is nobody if they had never given a command.
	Person rounds.PersonID `json:"person,omitempty"`
}

const scenePrefix = "scene/"

// Scene returns a scene, or the zero one if there is none of that number.
func (x Index) Scene(number int) (Scene, error) {
	return get[Scene](x.space, numbered(scenePrefix, number))
}

// Scenes lists the table's scenes, from the first.
func (x Index) Scenes() ([]Scene, error) {
	return list[Scene](x.space, scenePrefix)
}

// PutScene stores a scene.
func (x Index) PutScene(scene Scene) error {
	return put(x.space, numbered(scenePrefix, scene.Number), scene)
}

func talkKey(scene, line int) string {
	return numbered(strconv.Itoa(scene)+"/", line)
}

// AddTalk appends a line to a scene.
func (x Index) AddTalk(scene Scene, talk Talk) error {
	scene.Lines++
	return cmp.Or(put(x.talk, talkKey(scene.Number, scene.Lines), talk), x.PutScene(scene))
}

// DeleteScene removes a scene's talk.
func (x Index) DeleteScene(scene Scene) error {
	for ; scene.Lines > 0; scene.Lines-- {
		x.talk.Put(talkKey(scene.Number, scene.Lines), nil)
	}
	scene.Deleted = true
	return x.PutScene(scene)
}

// TalkOf yields a scene's talk in order, and stops after an error. No
// transaction is open while the loop's body runs.
func TalkOf(db *storage.DB, table storage.TableID, scene Scene) iter.Seq2[Talk, error] {
	const pageSize = 256
	return func(yield func(Talk, error) bool) {
		for first := 1; first <= scene.Lines; first += pageSize {
			page, err := Read(db, table, func(x Index) (page []Talk, err error) {
				page = make([]Talk, min(pageSize, scene.Lines-first+1))
				for i := 0; i < len(page) && err == nil; i++ {
					page[i], err = get[Talk](x.talk, talkKey(scene.Number, first+i))
				}
				return page, err
			})
			if err != nil {
				yield(Talk{}, err)
				return
			}
			for _, talk := range page {
				// A line is missing if the scene was deleted meanwhile.
				if talk.Nick != "" && !yield(talk, nil) {
					return
				}
			}
		}
	}
}
