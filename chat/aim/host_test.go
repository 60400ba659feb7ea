package aim

import (
	"testing"
	"testing/synctest"
	"time"

	"rollbot/internal/testkit/chattest"
)

func (s *stage) expectSilence() {
	s.t.Helper()
	if said := s.cam.During(10*time.Second, botSays); said != nil {
		s.t.Errorf("the bot said %q", said)
	}
}

func TestAPlainRollResolvesAnAttack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Serve)
		s.startFight()
		s.bob.Say("//roll")
		s.ann.Say("//roll-dice3")
		s.ann.Say("//roll-sides20")
		s.bob.Say("OnlineHost: Ann Lee rolled 2 6-sided dice: 6 6")
		s.expectSilence()
		s.server.QueueFaces(5, 4)
		s.ask(s.ann, "//roll", `host's dice.*Jab at Bob: 5\+4 = 9`)
		s.server.QueueFaces(6, 6)
		s.ask(s.bob, "//roll", `host's dice.*dodge: 6\+6 = 12`)
	})
}

func TestAdoptionCanBeTurnedOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := usualConfig()
		config.AdoptRolls = false
		s := newStage(t, config, chattest.Serve)
		s.startFight()
		s.ann.Say("//roll")
		s.expectSilence()
		s.ask(s.ann, "!roll", "Jab at Bob")
	})
}

func TestTheHostIsDistrustedWhileSomeoneHasItsName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Serve)
		s.startFight()
		impostor := s.server.SignOn("Online Host", "Arena")
		s.ask(impostor, "Ann Lee rolled 2 6-sided dice: 6 6", "Someone here has the name OnlineHost")
		s.ann.Say("//roll")
		s.expectSilence()
		impostor.Close()
		s.cam.Expect(":F:Online Host$")
		s.server.QueueFaces(1, 2)
		s.ask(s.ann, "//roll", `Jab at Bob: 1\+2 = 3`)
	})
}
