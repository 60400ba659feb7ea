package arena

import (
	"rollbot/internal/contract"
	"rollbot/rounds"
)

// AwaitRuling halts play, so that a CM can say what a power has done.
func (f *Fight) AwaitRuling(power string) {
	f.Ruling, f.Asked = power, true
}

// updateRulingClock starts the clock of a halt for a ruling, or drops it.
func (f *Fight) updateRulingClock() {
	switch c := f.clocks(); {
	case f.Ruling == "":
		c.Ruling = nil
	case c.Ruling == nil:
		c.Ruling = &wait{Since: f.Now}
	}
}

func (f *Fight) remindOfRuling() {
	f.clocks().Ruling.Reminded = true
	f.Sayf("Still no ruling on %s. Any fighter may now go on with !next.", f.Ruling)
}

// needRuler refuses unless the speaker may end the halt for a ruling.
func (f *Fight) needRuler(c *rounds.Call) error {
	switch w, patience := f.clocks().Ruling, f.patience(); {
	case c.CM:
		c.Override = true
	case !f.hasFighterOf(c.Speaker):
		return rounds.Refusef("Only a CM or a fighter may go on from a ruling. !join enters the fight.")
	case f.Paused || patience == 0 || w == nil:
		return rounds.Refusef("Only a CM may go on from this ruling. Ask one.")
	case !w.Reminded:
		return rounds.Refusef("A CM is to rule on %s first. You may !next %s.", f.Ruling, contract.When(c.Table, w.Since.Add(patience)))
	}
	return nil
}
