package system_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rollbot/internal/testkit/transcript"
)

// author writes files at random, each of them sound.
type author struct {
	*rand.Rand
	together bool
}

func (a author) one(choices ...string) string {
	return choices[a.IntN(len(choices))]
}

func (a author) formula(dice bool) string {
	term := func() string {
		if dice && a.IntN(2) == 0 {
			return a.one("1d6", "weapon", "(mana)d4", "points(each 2d(hp))", "1d2!", "1d6 / mana")
		}
		return a.one("1", "0.5", "hp", "their hp", "mana", "their dazed", "might", "round", "goal", "luck", "points(hp)", "wins", "(hp > their hp)")
	}
	return term() + a.one(" + ", " - ", " * ") + term()
}

// steps are for where "their" can be changed if other is set.
func (a author) steps(other bool, more ...string) string {
	step := func() string {
		choices := append([]string{
			"roll luck = " + a.formula(true), "let luck = " + a.formula(false), "stop", "again", `say "{me}, {them}, {their hp}"`,
			a.one("hp", "mana", "dazed", "might") + a.one(" += ", " -= ", " = ") + a.formula(true),
		}, more...)
		if other {
			choices = append(choices, "their hp -= 1d4", "their "+a.one("hp", "dazed")+a.one(" -= ", " = ")+a.formula(true))
		}
		if !a.together {
			choices = append(choices, a.one("actions = 0", "actions += dazed"))
		}
		return a.one(choices...)
	}
	return fmt.Sprintf("'''\n%s\nif %s: %s; %s\nelse: %s'''\n", step(), a.formula(false), step(), step(), step())
}

func (a author) file() string {
	file, asks := "name = 'made'\nstatuses = ['dazed']\nplay = 'together'\ngrid = ',Hit,Mend\\nHit,1,2\\nMend,,-1'\n", []string(nil)
	file = strings.ReplaceAll(file, "'", `"`)
	if !a.together {
		file = "name = 'made'\nstatuses = ['dazed']\nactions = '1 + mana'\ninitiative = '1d3'\n"
		asks = []string{"ask them: Duck, Brace", "ask me: Brace, Duck"}
	}
	file += "[sheet]\nmight = { default = 1, max = 9 }\nweapon = '1d6'\n[options]\ngoal = 9\n[charts]\npoints = '0-3=1 4+=2'\n"
	file += "[counters]\nhp = '6 + might'\nmana = 2\n[[variant]]\nname = 'Big'\nof = ['Hit']\ncost = { mana = 1 }\n"
	file += fmt.Sprintf("[[move]]\nname = 'Hit'\ntarget = '%s'\nalso = 'kick'\ndoes = %s", a.one("enemy", "enemies"), a.steps(true, append(asks, "roll luck = 1d6")...))
	file += fmt.Sprintf("[[move]]\nname = 'Mend'\nrepeat = false\ntarget = '%s'\ndoes = %s", a.one("friend", "friends"), a.steps(true, asks...))
	if a.together {
		file += "[when]\nclash = " + a.steps(true, "their hp -= result")
	} else {
		file += "[[answer]]\nname = 'Duck'\nneeds = 'hp > 1'\ndoes = " + a.steps(true) + "[[answer]]\nname = 'Brace'\ndoes = " + a.steps(true)
		file += "[when]\nturn = " + a.steps(false)
	}
	file += "round = " + a.steps(false) + "won = " + a.steps(false) + "lost = 'let luck = 1'\n"
	return file + fmt.Sprintf("[end]\nout = 'hp <= 0'\nwin = 'dazed > goal'\ndraw = 'round > 5'\nfinish_round = %s\n", a.one("true", "false"))
}

func TestRandomPlayOfRandomFiles(t *testing.T) {
	for seed := range uint64(8) {
		a := author{rand.New(rand.NewPCG(seed, 7)), seed%3 == 2}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			text := a.file()
			move := "<{awaited}{| to rollbot}> !{hit|mend|big hit|roll}"
			if !a.together {
				move = "<{awaited}> !{hit|use kick|mend|big hit|duck|brace|duck|brace|roll|pass} {||Ann|Bob}"
			}
			transcript.Random{
				Game: read(t, text), Walks: 3,
				SetUp: []string{"<@Cam> !new npc Orc hidden=yes", "<Ann> !fight Bob", "<Bob> !join"},
				Words: map[string][]string{"player": {"Ann", "Bob", "Cy"}},
				Lines: []string{
					move, move, move, move, move, "<{player}> !{leave|join|join|begin|rematch|next|fight|auto on|auto off|auto off}",
					"<Ann> !fight Bob {|goal=2}\n<Bob> !join", "<@Cam> !{skip|undo|undo|add Orc|set Ann hp=0|set Bob mana+=1|end|next}", ":restart",
				},
				Stuck: "fight waiting", Idle: []string{"none"}, Unstick: []string{"<@Cam> !skip"},
			}.Play(t)
			if t.Failed() {
				t.Log(text)
			}
		})
	}
}
