package recap

import (
	"hash/fnv"

	"rollbot/rounds"
)

// Palette gives each name a hue, as far from those before it as it can.
type Palette map[string]int

// mostNames bounds a palette. Later names get a hue by chance.
const mostNames = 1000

// firstHues are told apart most easily.
var firstHues = []int{255, 35, 150, 320, 85, 200, 0, 290, 120, 60, 175, 230}

// Hue returns a name's hue, in degrees.
func (p Palette) Hue(name string) int {
	if hue, ok := p[name]; ok {
		return hue
	}
	if len(p) >= mostNames {
		hash := fnv.New32a()
		hash.Write([]byte(name))
		return int(hash.Sum32() % 360)
	}
	taken := map[int]bool{}
	for _, hue := range p {
		taken[hue] = true
	}
	p[name] = (firstHues[len(taken)%len(firstHues)] + len(taken)/len(firstHues)*11) % 360
	return p[name]
}

// Assign gives members their hues, and each player that of their first character.
func (p Palette) Assign(members ...rounds.Member) {
	for _, m := range members {
		hue := p.Hue(m.Name)
		if _, ok := p[m.Player]; !ok && m.Player != "" && len(p) < mostNames {
			p[m.Player] = hue
		}
	}
}
