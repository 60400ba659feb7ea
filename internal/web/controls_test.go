package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/live"
	"rollbot/internal/table"
	"rollbot/parser"
)

// pane returns what a page's script would show in one.
func (v *visitor) pane(query string) string {
	v.t.Helper()
	var answer reply
	if err := json.Unmarshal([]byte(v.get(v.page+"?"+query, http.StatusOK)), &answer); err != nil {
		v.t.Fatal(err)
	}
	return answer.HTML
}

func attribute(node *html.Node, name string) (value string, has bool) {
	found, has := lists.Find(node.Attr, func(a html.Attribute) bool { return a.Key == name })
	return found.Val, has
}

// requestsIn returns what each button and control of some HTML would send, with its first options and likely words.
func requestsIn(t *testing.T, text string) (requests []url.Values) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		line, says := attribute(node, "data-say")
		if !says {
			continue
		}
		request := url.Values{"tapped": {""}}
		for inner := range node.Descendants() {
			if class, _ := attribute(inner, "class"); strings.HasPrefix(class, "box") && class != "boxes" {
				line += filled(inner)
			}
			if name, _ := attribute(inner, "name"); name == "private" {
				request.Set("private", "")
			}
		}
		for outer := range node.Ancestors() {
			if key, ok := attribute(outer, "data-question"); ok {
				request.Set("question", key)
			}
		}
		end, _ := attribute(node, "data-end")
		request.Set("text", line+end)
		requests = append(requests, request)
	}
	return requests
}

func filled(box *html.Node) string {
	_, required := attribute(box, "data-required")
	before, _ := attribute(box, "data-before")
	label, _ := attribute(box, "data-label")
	if _, spare := attribute(box, "hidden"); spare || !required && before != "hit=" && box.Data == "fieldset" {
		return map[string]string{"none, ": " none"}[before]
	}
	value := "2"
	if blank, _ := attribute(box.FirstChild, "placeholder"); strings.Contains(label, "name") || blank == "Name" {
		value = "Zest"
	}
	for node := range box.Descendants() {
		if own, _ := attribute(node, "value"); own != "" && (node.Data == "option" || value == "2" || value == "Zest") {
			if value = own; label != "Their rival" && label != "To whom" {
				break
			}
		}
	}
	return " " + before + value
}

var (
	leagueEvening = []string{
		"!tourney open", "Ann: !tourney join", "Bob: !tourney join", "!title add Belt", "!title give Belt to Ann", "!result Ann beats Bob",
	}
	tourneyEvening = []string{"!tourney open", "Ann: !tourney join", "Bob: !tourney join", "!tourney start"}
)

// evenings are tables at which, between them, each control has its moment.
var evenings = map[string][][]string{
	"classic": {
		{"Ann: !new char Volt", "Ann: !save", "!rule sheets approved", "!new npc Orc", "!damage Orc 1", "!damage Orc 1", "!undo", "!invite"},
		{"Ann: !fight Bob", "Bob: !join", "!new npc Orc secret=yes", "!scene start", "!field add char xp", "!kind add land"},
		{"Ann: !fight Bob", "Bob: !join", "!pause", "!lock", "!scene start", "!scene end", "!scene start", "!scene pause", "!cm add Ann", "!ignore Bob"},
		leagueEvening, tourneyEvening,
	},
	"tiered": {
		leagueEvening, tourneyEvening,
		{"Ann: !new char Kai", "Ann: !new avatar Wolf", "Ann: !new item Mail ac=2", "!new creature Rat", "!damage Rat 1"},
		{"Ann: !fight Bob", "Bob: !join", "!new creature Rat"},
		{"Ann: !fight Bob", "Bob: !join", "!pause"},
	},
	"divine": {
		{"Ann: !new god Zeus", "Bob: !new god Thor", "Ann: !attack Thor"},
		{"Ann: !new god Zeus", "Bob: !new god Thor", "Ann: !attack Thor", "!pause"},
	},
	"godwar": {
		{"!load aesir", "Ann: !new valkyrie Brynja"},
		{"!load aesir", "!war declare", "wait"},
		{"!load aesir", "!war declare", "!pause"},
	},
}

func playEvening(t *testing.T, game string, lines []string) (*rig, *visitor) {
	t.Helper()
	r := newRig(t)
	r.say("@Cam", "!game "+game, "!force 1 2 3 4")
	r.seat("Ann")
	for _, line := range lines {
		if nick, own, isPlayers := strings.Cut(line, ": "); isPlayers {
			r.say(nick, own)
		} else if line == "wait" {
			r.wait(40 * time.Hour)
		} else {
			r.say("@Cam", line)
		}
	}
	return r, r.seat("@Cam")
}

// withoutControl are the uses of a CM's rights that need none in these evenings, each with the reason.
var withoutControl = []string{
	"load 1", // It only lists the packs, and each has a control.
	"seat 0", // Its buttons come up with a request for a seat, which has a test of its own.
}

func TestEachOfACMsCommandsHasAControlThatWorks(t *testing.T) {
	reached := map[string]bool{}
	for game, states := range evenings {
		for _, lines := range states {
			_, cam := playEvening(t, game, lines)
			shown := cam.pane("cm") + cam.pane("company") + cam.pane("company&person=Ann") + cam.pane("company&person=Bob")
			for _, request := range requestsIn(t, shown) {
				text := request.Get("text")
				if reached[game+text] {
					continue
				}
				t.Run(game+" "+text, func(t *testing.T) {
					r, cam := playEvening(t, game, lines)
					use := r.useOf(game, text)
					reached[game+text], reached[use], reached[game+" "+use] = true, true, true
					request.Del("question") // Its key is of the other table's dice and time.
					cam.ask("say", request, http.StatusOK)
				})
			}
		}
	}

	catalog := commands.NewCatalog("!")
	for _, game := range refereeOptions("", nil).Games {
		for _, declared := range catalog.Of(game) {
			request, _ := catalog.Resolve(parser.Line{Body: declared.Name}, game, nil)
			for i, use := range request.Command.Uses {
				name := fmt.Sprint(declared.Name, " ", i)
				if slices.Contains(game.Commands, declared) {
					name = game.Name + " " + name
				}
				if use.Right != nil && !reached[name] && !slices.Contains(withoutControl, name) {
					t.Errorf("%s has no control", name)
				}
			}
		}
	}
}

// useOf returns a line's command, with the index of the use that Cam makes of it.
func (r *rig) useOf(gameName, line string) (use string) {
	err := r.referee.View(1, r.Now(), func(table live.Snapshot) error {
		a, _ := table.Tx.BeginAt(1, table.Now)
		a.Open(a.Settings.GameCalled(gameName))
		request, _ := table.Catalog.Resolve(parser.Line{Body: line[1:]}, a.Table.Game, nil)
		applies := func(u commands.Use) bool { return u.When == nil || u.When(table.Catalog.Context(a), request.Args) }
		use = fmt.Sprint(request.Command.Name, " ", slices.IndexFunc(request.Command.Uses, applies))
		return nil
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return use
}

// press sends the first button or control of some HTML whose command starts so.
func (v *visitor) press(t *testing.T, shown, start string, status int) {
	t.Helper()
	request, found := lists.Find(requestsIn(t, shown), func(r url.Values) bool { return strings.HasPrefix(r.Get("text"), start) })
	if !found {
		t.Fatalf("nothing would send %s: %v", start, requestsIn(t, shown))
	}
	v.ask("say", request, status)
}

func TestUndoObeysTheChosenFight(t *testing.T) {
	r := newRig(t)
	cam := r.seat("@Cam")
	r.say("Ann", "!fight Bob")
	r.say("Bob", "!join")
	r.say("@Cam", "!new npc Orc", "!new npc Imp team=imps", "!fight another", "!add Orc, Imp fight2", "!damage Ann 3", "!damage Orc 5")
	needText(t, cam.pane("cm&fight=1"), "damage, in fight 1")
	needNoText(t, "the screen for fight 2", cam.pane("cm&fight=2"), "in fight 1")
	cam.press(t, cam.pane("cm&fight=1"), "!undo", http.StatusOK)
	needText(t, r.say("Bob", "!get Ann hp", "!get Orc hp"), "Ann hp = 20", "Orc hp = 15")
	cam.press(t, cam.pane("cm&fight=2"), "!pause", http.StatusOK)
	needText(t, r.say("Bob", "!status fight2"), "paused")
}

func TestACMActsForAPlayerAndNobodyElseDoes(t *testing.T) {
	r := newRig(t)
	cam, bob := r.seat("@Cam"), r.seat("Bob")
	r.say("Ann", "!fight Bob")
	r.say("Bob", "!join")
	shown := cam.pane("company&person=Ann")
	bob.get(bob.page+"?company&person=Ann", http.StatusUnprocessableEntity)
	bob.get(bob.page+"?cm", http.StatusUnprocessableEntity)
	bob.press(t, shown, "!as Ann rest", http.StatusConflict)
	cam.press(t, shown, "!as Ann rest", http.StatusOK)
	cam.press(t, shown, "!as Ann defend", http.StatusConflict)
	needText(t, r.say("Bob", "!get fight waiting"), "= Bob")
}

func TestPacksAndUploadsAreSecretUnlessTheCMSaysOtherwise(t *testing.T) {
	r := newRig(t)
	cam := r.seat("@Cam")
	r.heard()
	cam.press(t, cam.pane("cm"), "!load docks", http.StatusOK)
	form := url.Values{"pasted": {"kind,name,player,secret\nnpc,Lich,,\nchar,Hero,Ann,\nnpc,Crier,,no"}, "apply": {""}, "secret": {""}}
	cam.upload(form, "", "", http.StatusOK)
	listed := r.say("Ann", "!list")
	needText(t, listed, "Hero", "Crier")
	needNoText(t, "the room", r.heard(), "Gantry", "Lich", "docks")
	needText(t, cam.pane("cm"), "Gantry (secret)", "Lich (secret)")
	needText(t, cam.get(cam.page, http.StatusOK), `<option value="Lich">`)
}

func TestEachPresetMakesASheetThatIsExplained(t *testing.T) {
	for game, holder := range map[string]string{"classic": "char Volt", "tiered": "creature Volt"} {
		r := newRig(t)
		cam := r.seat("@Cam")
		r.say("@Cam", "!game "+game, "!new "+holder)
		games := refereeOptions("", nil).Games
		for _, preset := range contract.TraitsOf(table.GameCalled(games, game)).Forms.Presets {
			needText(t, cam.pane("sheets&holder=Volt&holder-id=1&new="+preset.Kind), "preset="+preset.Name)
			needText(t, cam.pane("sheets&holder=Volt&holder-id=1&new="+preset.Kind+"&preset="+preset.Name), `class="sentence"`)
			cam.say(http.StatusOK, fmt.Sprint("!new ", preset.Kind, " My", preset.Name, " for=Volt ", preset.Values))
		}
	}
}

func TestASentenceSaysWhatAPowerWouldDo(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	for values, want := range map[string]string{
		"poison=2 rounds=3 cost=2":    "aimed at one enemy, and lands if 2d6 comes to 6 or more (72%). For 3 rounds, the target takes 2 damage each round. It costs 2 stamina.",
		"shield=2d6 hit=-1 uses=2":    "yourself or an ally, and lands if 2d6 comes to 6 or more (72%). For 1 round, the target has a shield that soaks 2d6 damage and gets -1 to hit.",
		"damage=3 type=fire heal=1d4": "It deals 3 fire damage and heals its user by 1d4.",
		"damage=lots":                 "Damage, such as 2d6: ",
	} {
		query := url.Values{"kind": {"power"}}
		for assignment := range strings.FieldsSeq(values) {
			key, value, _ := strings.Cut(assignment, "=")
			query.Add("field", key)
			query.Set("is-"+key, value)
		}
		needText(t, ann.pane("explain&"+query.Encode()), want)
	}
	needText(t, r.say("Ann", "!list"), "There is none yet")
}

func TestATickCanBeTakenAway(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.say("Ann", "!new char Volt auto=roll,dodge")
	form := url.Values{"game": {"classic"}, "sheet": {"Volt"}, "sheet-id": {"1"}, "field": {"auto"}, "type-auto": {"ticks"}, "was-auto": {"roll, dodge"}}
	form["is-auto"] = []string{"dodge", "counter"}
	ann.ask("form", form, http.StatusOK)
	needText(t, r.say("Ann", "!get Volt auto"), "= dodge, counter\n")
	form.Del("is-auto")
	ann.ask("form", form, http.StatusOK)
	needText(t, r.say("Ann", "!get Volt auto"), "= none")
}

func TestAPageShowsWhatIsTrueNow(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.say("Ann", "!new char Volt", "!new power Nova cost=99", "!fight Bob")
	r.say("Bob", "!join")
	r.say("@Cam", "!pause")
	needText(t, ann.get(ann.page, http.StatusOK), "· paused", "disabled><b>Nova</b> <small>Nova costs 99")
	r.say("@Cam", "!damage Volt 99")
	r.say("Ann", "!recover")
	page := ann.get(ann.page, http.StatusOK)
	fight := page[strings.Index(page, `id="fight"`):strings.Index(page, `id="move"`)]
	needText(t, fight, "wins", "20/20")
	needNoText(t, "the fight", fight, ">0/20", "down")
	needNoText(t, "the story", page[strings.Index(page, `id="story"`):strings.Index(page, `id="talk"`)], "!recover", "!resume", "!join")

	r.say("@Cam", "!game divine", "!new god Zeus rank=1 player=Ann", "!new god Thor rank=1 player=Bob")
	r.say("Ann", "!attack Thor")
	r.say("@Cam", "!force 1 2")
	needText(t, r.say("Bob", "!roll combat"), "barred")
	r.say("@Cam", "!rollover")
	page = ann.get(ann.page, http.StatusOK)
	fight = page[strings.Index(page, `id="fight"`):strings.Index(page, `id="move"`)]
	needText(t, fight, "Last result", "wins by 1")
	needNoText(t, "after the rollover, the fight", fight, "barred")
}

func TestARecapShowsNoCommandThatWasOnlyTapped(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.say("Bob", "!fight Ann")
	ann.ask("say", ann.button("!join"), http.StatusOK)
	r.say("Bob", "!surrender")
	recap := ann.get(ann.page+"/../"+regexp.MustCompile(`\.\./fight/[\w-]+`).FindString(ann.get(ann.page, http.StatusOK)), http.StatusOK)
	needText(t, recap, "!surrender")
	needNoText(t, "the recap", recap, "!join")
}
