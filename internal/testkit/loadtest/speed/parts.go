//go:build linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"rollbot/internal/testkit/loadtest"
)

const (
	// Delays are taken in turns, so that a slow spell of the disk falls on all alike.
	turns            = 9
	delaysInTurn     = 200
	idleSheets       = 500
	restBeforeMemory = 5 * time.Second
)

// timings are those of one contender on one database.
type timings struct {
	contender
	home           string
	starts, delays []time.Duration
}

// sample starts each bot again and again, and times its first reply and its later ones.
func (b bench) sample(all ...*timings) error {
	for range turns {
		for _, t := range all {
			err := b.with(t.contender, t.home, 1, func(running *bot) error {
				for i := range 1 + delaysInTurn {
					asked := time.Now()
					if err := running.Once(running.rooms, loadtest.Repeat(t.roll)); err != nil {
						return err
					}
					if i == 0 {
						t.starts = append(t.starts, time.Since(running.started))
					} else {
						t.delays = append(t.delays, time.Since(asked))
					}
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (b bench) compare(what string, ours, theirs []time.Duration, whose string) {
	median := func(all []time.Duration) float64 {
		return 1000 * slices.Sorted(slices.Values(all))[len(all)/2].Seconds()
	}
	b.report(what, fmt.Sprintf("%.2f ms", median(ours)), fmt.Sprintf("%.2f × %s %.2f ms", median(ours)/median(theirs), whose, median(theirs)))
}

func (b bench) delay() error {
	ours, bare := &timings{contender: rollbot, home: "delay"}, &timings{contender: bareWriter, home: "delay"}
	if err := b.sample(ours, bare); err != nil {
		return err
	}
	b.compare("median delay of a lone roll", ours.delays, bare.delays, "the bare writer's")
	return nil
}

var anonymousMemory = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

func (b bench) memory() error {
	return b.with(rollbot, "memory", *roomCount, func(running *bot) error {
		if err := running.Once(running.rooms, loadtest.Repeat(rollbot.roll)); err != nil {
			return err
		}
		time.Sleep(restBeforeMemory)
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", running.process.Pid))
		if err != nil {
			return err
		}
		kiB, err := strconv.ParseFloat(string(anonymousMemory.FindSubmatch(status)[1]), 64)
		b.report("memory at rest, without mapped files", fmt.Sprintf("%.1f MiB", kiB/1024), "")
		return err
	})
}

func (b bench) age() error {
	empty, old, crowded := &timings{contender: rollbot, home: "empty"}, &timings{contender: rollbot, home: "old"}, &timings{contender: rollbot, home: "crowded"}
	err := b.with(rollbot, old.home, 1, func(running *bot) error { return running.fillJournal() })
	if err == nil {
		err = b.with(rollbot, crowded.home, 1, func(running *bot) error {
			_, err := running.Ask(running.rooms[0].Name, "Cam", fmt.Sprint("!new npc Extra count=", idleSheets))
			if err == nil {
				err = running.needReply(fmt.Sprintf("!get Extra%d hp", idleSheets), "= 20")
			}
			return err
		})
	}
	if err == nil {
		err = b.sample(empty, old, crowded)
	}
	if err != nil {
		return err
	}
	for _, t := range []struct {
		*timings
		with string
	}{{old, fmt.Sprint(*entries, " entries")}, {crowded, fmt.Sprint(idleSheets, " idle sheets")}} {
		b.compare("delay with "+t.with, t.delays, empty.delays, "a new table's")
		b.compare("start-up with "+t.with, t.starts, empty.starts, "a new table's")
	}
	return nil
}

func (r *bot) fillJournal() error {
	const atOnce = 1000
	for done := 0; done < *entries; done += atOnce {
		for range atOnce {
			r.Say(r.rooms[0].Name, r.rooms[0].Players[0], r.roll)
		}
		for range atOnce {
			if _, _, err := r.Next(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *bot) needReply(command, pattern string) error {
	reply, err := r.Ask(r.rooms[0].Name, "Cam", command)
	if err == nil && !regexp.MustCompile(pattern).MatchString(reply) {
		return fmt.Errorf("%s got %q", command, reply)
	}
	return err
}
