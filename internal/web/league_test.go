package web

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestTheLeaguesPageShowsNothingSecret(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.say("Ann", "!new char Volt about="+strings.Repeat("long ", 300)+"<b>end")
	r.say("@Cam", "!new char Masked", "!new char Ghost secret=yes rating=2000", "!result Volt beats Masked")
	home := ann.page + "/../" + regexp.MustCompile(`\.\./league/[\w-]+`).FindString(ann.pane("company"))
	page := ann.get(home, http.StatusOK)
	needText(t, page, "<td>1</td>", "1016", "Masked")
	profiles := ann.get(home+"?char=1", http.StatusOK) + ann.get(home+"?char=2", http.StatusOK) + ann.get(home+"?char=3", http.StatusOK)
	needText(t, profiles, "&lt;b&gt;end", "<polyline")
	files := ann.get(home+"?format=csv", http.StatusOK) + ann.get(home+"?format=md", http.StatusOK) + ann.get(home+"?format=bbcode", http.StatusOK)
	needText(t, files, "1,Volt,1016,1,0,0,1,", "| 2 | Masked | 984 |", "[*]1. [b]Volt[/b], 1016")
	needNoText(t, "the league", page+profiles+files, "Ghost", "2000")
	needNoText(t, "chat", r.say("Ann", "!show Volt", "!get Volt about"), "end")
	ann.get(home[:len(home)-32]+strings.Repeat("0", 32), http.StatusNotFound)
}
