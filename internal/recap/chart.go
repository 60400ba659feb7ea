package recap

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"rollbot/rounds"
)

// mostSamples bounds a plot. Past it, every other sample is dropped.
const mostSamples = 64

// strokes tell a chart's lines apart without colour, and so limit their number.
var strokes = []stroke{
	{"", "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"},
	{"8 4", "M-4-4h8v8h-8z"},
	{"2 4", "M0-5.5 5.5 4h-11z"},
	{"12 4 2 4", "M0-6 6 0 0 6-6 0z"},
	{"", "M0 5.5 5.5-4h-11z"},
	{"8 4", "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z"},
	{"2 4", "M-5.5 0 4-5.5v11z"},
	{"12 4 2 4", "M5.5 0-4-5.5v11z"},
}

type stroke struct {
	Dashes, Marker string
}

// plot follows everyone's main gauge through a fight's rounds, or through the weeks.
type plot struct {
	samples []sample
	hidden  []string
}

type sample struct {
	step    int
	members []rounds.Member
}

func (p *plot) add(step int, view *rounds.View) {
	if view == nil {
		return
	}
	members := slices.DeleteFunc(slices.Clone(view.Members), func(m rounds.Member) bool {
		hidden := len(m.Gauges) > 0 && m.Gauges[0].Hidden && m.Gauges[0].Max == 0
		if hidden {
			p.hidden = appendFewUnique(p.hidden, m.Name)
		}
		return hidden || len(m.Gauges) == 0
	})
	switch last := len(p.samples) - 1; {
	case last >= 0 && p.samples[last].step >= step:
		p.samples = p.samples[:last]
	case last+1 == mostSamples:
		for i := range mostSamples / 2 {
			p.samples[i] = p.samples[2*i]
		}
		p.samples = p.samples[:mostSamples/2]
	}
	p.samples = append(p.samples, sample{step, members})
}

// flat reports whether nobody's gauge has changed.
func (p *plot) flat() bool {
	values := map[rounds.ID]int{}
	for _, s := range p.samples {
		for _, m := range s.members {
			if before, seen := values[m.ID]; seen && before != m.Gauges[0].Value {
				return false
			}
			values[m.ID] = m.Gauges[0].Value
		}
	}
	return true
}

// chart is a plot in per cent of its frame, so that it fits any width while
// its text keeps its size.
type chart struct {
	Title, Note string
	Steps       []tick
	Levels      []tick
	Series      []series
}

type tick struct {
	At    float64
	Label string
}

type series struct {
	stroke
	Name   string
	Hue    int
	Points []point
}

type point struct {
	X, Y float64
	// FromX and FromY are those of the point before, or the same for the first.
	FromX, FromY float64
	Marked       bool
	Label        string
}

func percent(part, whole int) float64 {
	return math.Round(1000*float64(part)/float64(whole)) / 10
}

// chart reports false if there is no line to draw.
func (p *plot) chart(step string, palette Palette) (chart, bool) {
	members, top := p.members()
	if p.flat() || members == nil {
		return chart{}, false
	}
	name := members[0].Gauges[0].Name
	c := chart{Title: strings.ToUpper(name) + " by " + step}
	if name == emptyHealth.Name {
		c.Title = "Health by " + step
	}
	if p.hidden != nil {
		c.Note = "Hidden: " + rounds.Some(p.hidden, "and") + ". "
	}
	if len(members) > len(strokes) {
		omitted := mapped(members[len(strokes):], func(m rounds.Member) string { return m.Name })
		c.Note += "Not drawn: " + rounds.Some(omitted, "and") + "."
		members = members[:len(strokes)]
	}

	rise := roundStep(top, 4)
	top = (top + rise - 1) / rise * rise
	for level := 0; level <= top; level += rise {
		c.Levels = append(c.Levels, tick{percent(top-level, top), fmt.Sprint(level)})
	}
	first, last := p.samples[0].step, p.samples[len(p.samples)-1].step
	for at, run := first, roundStep(last-first, 8); at <= last; at += run {
		label := fmt.Sprint(at)
		if at == 0 {
			label = "start"
		}
		c.Steps = append(c.Steps, tick{percent(at-first, last-first), label})
	}

	for i, m := range members {
		line := series{stroke: strokes[i], Name: m.Name, Hue: palette.Hue(m.Name)}
		for j, s := range p.samples {
			at := slices.IndexFunc(s.members, func(other rounds.Member) bool { return other.ID == m.ID })
			if at < 0 {
				continue
			}
			value := s.members[at].Gauges[0].Value
			x, y := percent(s.step-first, last-first), percent(top-max(0, value), top)
			next := point{X: x, Y: y, FromX: x, FromY: y, Marked: j%(len(p.samples)/16+1) == 0}
			next.Label = fmt.Sprintf("%s, %s %d: %d %s", m.Name, step, s.step, value, name)
			if len(line.Points) > 0 {
				next.FromX, next.FromY = line.Points[len(line.Points)-1].X, line.Points[len(line.Points)-1].Y
			}
			line.Points = append(line.Points, next)
		}
		c.Series = append(c.Series, line)
	}
	return c, true
}

// members lists who is plotted, players first, and the highest value.
func (p *plot) members() (members []rounds.Member, top int) {
	seen := map[rounds.ID]bool{}
	top = 1
	for _, s := range slices.Backward(p.samples) {
		for _, m := range s.members {
			top = max(top, m.Gauges[0].Value)
			if !seen[m.ID] {
				seen[m.ID], members = true, append(members, m)
			}
		}
	}
	rank := func(m rounds.Member) int {
		if m.NPC {
			return 1 + rounds.MaxAmount - m.Gauges[0].Max
		}
		return 0
	}
	slices.SortStableFunc(members, func(a, b rounds.Member) int { return cmp.Compare(rank(a), rank(b)) })
	return members, top
}

// roundStep returns the least of 1, 2, 5, 10, 20… that covers span in so many steps.
func roundStep(span, steps int) int {
	for scale := 1; ; scale *= 10 {
		for _, size := range []int{scale, 2 * scale, 5 * scale} {
			if size*steps >= span {
				return size
			}
		}
	}
}
