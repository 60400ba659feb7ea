package main

import (
	"rollbot/internal/testkit/ci"
	"testing"
)

func TestAFormIsKeptUpAndAPotionHandedOverByTaps(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	cam, address := openBrowser(t), unusedAddress(t)
	ann := cam.stranger(phoneWidth, 667, "dark").sitDown(cam.hostTable(address, "http://"+address), "Ann")
	cam.say("!load shrine", "!set Kitsu player=Ann", "!new power Tonic heal=3 spent=yes uses=2 for=Kitsu", "!damage Kitsu 6")

	ann.await("Between fights", "Give")
	ann.needLegible("between-fights")
	ann.tap("#move button", "Use")
	ann.await("19/22")

	cam.say("!add Kitsu Oni", "!begin")
	ann.await("Fox Form", "Soul Bite")
	ann.needLegible("requires")
	cam.say("!force 6 6 1 1", "!as Oni auto off", "!as Oni pass")
	ann.tap("#move button", "Fox Form")
	ann.tap("#move button", "Roll")
	ann.await("You keep up Fox Form")
	ann.needLegible("upkeep")
	ann.tap("#move button", "Drop")
	ann.await("no longer kept up")
}
