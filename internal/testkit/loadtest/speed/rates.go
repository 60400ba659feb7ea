//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"rollbot/internal/testkit/loadtest"
)

const warmUp = time.Second

// throughput is what one contender has done under one load, over all its turns.
type throughput struct {
	contender
	// fights is set for the load of duels, in place of free rolls.
	fights bool
	// counted are the commands that were answered within the measured time.
	counted int
	// cpu is what the process used for all the commands that it answered.
	answered int
	cpu      time.Duration
}

func (t *throughput) load() string {
	if t.fights {
		return "fight commands"
	}
	return "rolls"
}

// rates measures rollbot beside Eggdrop, and beside the program that -beside names.
func (b bench) rates() error {
	all := []*throughput{{contender: eggdrop}, {contender: rollbot}, {contender: rollbot, fights: true}}
	if *beside != "" {
		all = append(all, &throughput{contender: otherRollbot}, &throughput{contender: otherRollbot, fights: true})
	}
	if err := b.race(all); err != nil {
		return err
	}
	if *beside != "" {
		for i, ours := range all[1:3] {
			theirs := all[3+i]
			b.report(ours.load()+", rollbot against the other", fmt.Sprintf("%.2f ×", float64(ours.counted)/float64(theirs.counted)), "")
		}
	}
	return nil
}

// peers measures the slowest and the fastest that rollbot could be.
func (b bench) peers() error {
	return b.race([]*throughput{{contender: eggdrop}, {contender: limnoria}, {contender: bareWriter}})
}

// race gives the contenders their turns in rotation, so that the machine's drift falls on all
// alike. It reports each against the first.
func (b bench) race(all []*throughput) error {
	for range *rateTurns {
		for _, t := range all {
			err := b.with(t.contender, t.load(), *roomCount, func(running *bot) error {
				return errors.Join(t.turn(running), os.RemoveAll(running.folder)) // Each turn starts with no history.
			})
			if err != nil {
				return err
			}
		}
	}
	for _, t := range all {
		rate, ratio := float64(t.counted)/duration.Seconds()/float64(*rateTurns), float64(t.counted)/float64(all[0].counted)
		cost := t.cpu.Seconds() * 1e6 / float64(t.answered)
		b.report(t.load()+" a second, "+t.name, fmt.Sprintf("%.0f", rate),
			fmt.Sprintf("%.2f × %s's rolls, with %.1f µs of CPU each", ratio, all[0].name, cost))
	}
	return nil
}

// turn keeps all of a bot's rooms busy, and counts its answers.
func (t *throughput) turn(running *bot) error {
	load := loadtest.Repeat(t.roll)
	if t.fights {
		load = loadtest.Duel
		if err := running.StartDuels(running.rooms); err != nil {
			return err
		}
	}
	// A bot that is still setting up its rooms answers late.
	if err := running.Once(running.rooms, load); err != nil {
		return err
	}
	before, err := running.cpuTime()
	if err != nil {
		return err
	}
	from := time.Now().Add(warmUp)
	until := from.Add(*duration)
	err = running.Drive(running.rooms, load, func(*loadtest.Room, string) bool {
		now := time.Now()
		t.answered++
		if now.After(from) && now.Before(until) {
			t.counted++
		}
		return now.Before(until)
	})
	if err != nil {
		return err
	}
	after, err := running.cpuTime()
	t.cpu += after - before
	return err
}

// cpuTime returns what the bot's process has used so far, itself and in the kernel.
func (r *bot) cpuTime() (time.Duration, error) {
	const tick, userField, kernelField = 10 * time.Millisecond, 11, 12 // Counted from behind the program's name.
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", r.process.Pid))
	if err != nil {
		return 0, err
	}
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	user, userErr := strconv.Atoi(string(fields[userField]))
	kernel, kernelErr := strconv.Atoi(string(fields[kernelField]))
	return time.Duration(user+kernel) * tick, errors.Join(userErr, kernelErr)
}
