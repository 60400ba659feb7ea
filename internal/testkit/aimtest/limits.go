package aimtest

import "time"

// limit is one of the server's rate limits. It keeps a moving average of the
// milliseconds between commands.
type limit struct {
	window, clear, refuse, cutOff float64

	average float64
	last    time.Time
	refused bool
}

const restedAverage = 6000

func roomLimit() limit {
	return limit{window: 80, clear: 3000, refuse: 1500, cutOff: 1000, average: restedAverage, last: time.Now()}
}

func privateLimit() limit {
	return limit{window: 20, clear: 5100, refuse: 4000, cutOff: 3000, average: restedAverage, last: time.Now()}
}

// spend counts a command. After a refusal, none passes until the average has cleared.
func (l *limit) spend() (refused, cutOff bool) {
	elapsed := float64(time.Since(l.last).Milliseconds())
	l.average, l.last = min(restedAverage, (l.average*(l.window-1)+elapsed)/l.window), time.Now()
	l.refused = l.average < l.refuse || l.refused && l.average < l.clear
	return l.refused, l.average < l.cutOff
}
