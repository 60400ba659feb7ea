package web

import (
	"time"

	"rollbot/internal/live"
	"rollbot/internal/recap"
	"rollbot/storage"
)

const mostLines = 12

// boardPage is the page that anyone with its link may watch.
type boardPage struct {
	stage
	Moments []moment
	// At is the cursor of a page that is sent whole.
	At string
}

type moment struct {
	Lines []recap.Line
	Clock string
	// Fight is set where several are open.
	Fight int
}

func (s *Server) renderBoard(id storage.TableID, now time.Time) (*boardPage, []part, error) {
	var shown live.Table
	err := s.Desk.Referee().View(id, now, func(table live.Snapshot) (err error) {
		shown, err = table.Board()
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	b, palette := &boardPage{}, recap.Palette{}
	if b.stage, err = s.stageOf(shown, palette, false); err != nil {
		return nil, nil, err
	}
	if b.Recaps, err = s.Library.RecentRecaps(id, shown.Live, mostRecaps); err != nil {
		return nil, nil, err
	}
	moments, err := s.Library.Latest(id, shown.Live, palette, mostLines)
	if err != nil {
		return nil, nil, err
	}
	var before string
	for _, m := range moments {
		told := moment{Lines: m.Lines}
		if at := clock(m.Time, now.In(shown.Zone)); at != before {
			told.Clock, before = at, at
		}
		if shown.Panels[0].Several {
			told.Fight = m.Fight
		}
		b.Moments = append(b.Moments, told)
	}
	parts, err := renderParts(boardTemplates, b, "board")
	return b, parts, err
}
