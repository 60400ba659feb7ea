package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	evening = "2027-01-04T20:00:00Z"
	later   = "2027-01-04T20:01:00Z"
)

var standIn = regexp.MustCompile(`Someone-\w{4}`)

// forgotten plays a script, forgets someone, and returns the database and the report.
func forgotten(t *testing.T, script string, args ...string) (db, report string) {
	t.Helper()
	db = filepath.Join(t.TempDir(), "club.db")
	playInto(t, db, evening, script)
	return db, mustSay(t, append([]string{"forget", "--db", db}, args...))
}

func needAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	got = standIn.ReplaceAllString(got, "X")
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("there is no %q in:\n%s", want, got)
		}
	}
}

func textExport(t *testing.T, db string) string {
	t.Helper()
	return mustSay(t, []string{"export", "--db", db, "--room", "#table", "--format", "text"})
}

const willsEvening = `
<@Cam> !scene start Dusk
<Will> !roll
<Ann> I will go, Willow. WILL you?
<Ann> Thanks, Will!
<@Cam> !new npc "Iron Will" team=Will about="Will of the north"
<@Cam> !set "Iron Will" hp=7
<Ann> !fight Bob
<Bob> !join
<Ann> !attack
<Bob> !show "Iron Will"
`

func TestForgetChangesOnlyWhatIsThatPersons(t *testing.T) {
	t.Parallel()
	db, report := forgotten(t, willsEvening, "will")
	needAll(t, report, "replaced in 1 line of other people's talk")
	needSound(t, db)
	needAll(t, textExport(t, db), "X rolls", "I will go, Willow. WILL you?", "Thanks, X!",
		"Ann will attack Bob", "Cam makes Iron Will", "Will of the north")
	log := playInto(t, db, later, "<@Cam> !undo 4\n<@Cam> !get \"Iron Will\" team\n<@Cam> !get \"Iron Will\" about")
	needAll(t, log, "Iron Will team = Will", "Will of the north")
}

func TestForgetCanLeaveOthersTalk(t *testing.T) {
	t.Parallel()
	db, report := forgotten(t, willsEvening+"<Bob> !roll 1d6 # for Will", "Will", "--keep-talk", "--dry-run")
	needAll(t, report, "stays in 2 lines of other people's talk")
	mustSay(t, []string{"forget", "--db", db, "Will", "--keep-talk"})
	needAll(t, textExport(t, db), "X rolls", "Thanks, Will!", "# for Will")
}

// After NICK is forgotten, the bot must have said just what it would have said to someone with the stand-in's name.
func TestForgetKeepsTheBotsWordsWhateverTheNick(t *testing.T) {
	t.Parallel()
	const script = `:dice 3 7  4 5  2 3  6 5 4  3 3  6 2  2 6
		<Bob> !fight NICK
		<NICK> !join
		<Bob> !attack with Blast
		<NICK> !attack with Jab
		<Bob> !roll
		<NICK> !dodge
		<NICK> !roll
		<Bob> !dodge
		<Bob> !status
		<@Cam> !undo
		<@Cam> !end`
	said := func(db string) string {
		lines := regexp.MustCompile(`(?m)<rollbot> .*$`).FindAllString(textExport(t, db), -1)
		// A character cannot have a power's name, so Blast plays Blast2.
		text := standIn.ReplaceAllString(strings.Join(lines, "\n"), "X")
		return strings.NewReplacer("X (X2)", "X", "X2", "X").Replace(text)
	}
	plain, _ := forgotten(t, strings.ReplaceAll(script, "NICK", "Quillon"), "Quillon")
	want := said(plain)
	needAll(t, want, "Round 1. Initiative: Bob 3, X 7.", "Bob's Blast at X")
	for nick := range strings.FieldsSeq("Will will Blast Jab Round Order hit damage attack dodge stamina name A") {
		db, _ := forgotten(t, strings.ReplaceAll(script, "NICK", nick), nick)
		if got := said(db); got != want {
			t.Errorf("forgetting %s leaves:\n%s\nand not:\n%s", nick, got, want)
		}
		log := playInto(t, db, later, "<@Cam> !undo 2\n<Bob> !get Bob.Blast damage\n<Bob> !get Bob.Jab cost")
		needAll(t, log, "damage = 3d6", "cost = 1")
		mustSay(t, []string{"check", "--db", db})
	}
}

func TestForgetTellsNamesakesApart(t *testing.T) {
	t.Parallel()
	db, _ := forgotten(t, `
		<@Cam> !new npc Raven
		<Raven> !new char Volt
		<Raven> !roll 1d1+41
		<Ann> !show Raven
		<Ann> !new char "Raven Queen"
		<Ann> !save
		:room #side
		<Raven> !fight Bob`, "Raven")
	needSound(t, db)
	needAll(t, textExport(t, db), "Cam makes Raven", "X makes Volt", "!show Raven", "Ann saves Raven Queen")
	log := playInto(t, db, later, "<Ann> !get Raven hp\n<Ann> !get Volt player\n<Ann> !library")
	needAll(t, log, "Raven hp = ", "player = X", "Raven Queen")
	side := mustSay(t, []string{"export", "--db", db, "--room", "#side", "--format", "json"})
	if strings.Contains(side, "Raven") {
		t.Errorf("where there is no namesake, the nick stays: %s", side)
	}
}

func TestForgetLeavesANamesakeInAnotherGame(t *testing.T) {
	t.Parallel()
	db, report := forgotten(t, "<Raven> !new char Raven\n<Ann> !tiered new char Raven", "Raven")
	needAll(t, report, "A sheet of theirs keeps its name")
	needSound(t, db)
	needAll(t, playInto(t, db, later, "<Ann> !tiered get Raven player"), "Raven player = Ann")
}
