package discord

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"rollbot/internal/testkit/discordtest"
	"rollbot/storage"
)

// BenchmarkChannels has 200 channels each press a button once a second, for b.N seconds, on a
// database that is synced. In "limited", one more channel is flooded and takes one message a minute.
func BenchmarkChannels(b *testing.B) {
	for _, limited := range []bool{false, true} {
		b.Run(fmt.Sprint("limited=", limited), func(b *testing.B) {
			bench := newBench(b, func(bench *bench) { bench.mode = storage.Durable })
			tables := bench.openDuels(200)
			if limited {
				bench.Limit(bench.Arena, 1, time.Minute)
				for range 100 {
					bench.ann.Say(bench.Arena, "!roll")
				}
			}
			b.ResetTimer()
			var playing sync.WaitGroup
			for i, table := range tables {
				playing.Go(func() {
					time.Sleep(time.Second * time.Duration(i) / time.Duration(len(tables)))
					table.play(bench, b.N)
				})
			}
			playing.Wait()
			b.StopTimer()
			var acks, replies []time.Duration
			for _, table := range tables {
				acks, replies = append(acks, table.acks...), append(replies, table.replies...)
			}
			slices.Sort(replies)
			b.ReportMetric(float64(slices.Max(acks).Milliseconds()), "worst-ack-ms")
			b.ReportMetric(float64(replies[len(replies)/2].Microseconds())/1000, "median-reply-ms")
			b.ReportMetric(float64(slices.Max(replies).Milliseconds()), "worst-reply-ms")
			b.ReportMetric(float64(bench.Answered(http.StatusTooManyRequests)), "429s")
		})
	}
}

// loadedTable is a duel in which the two pass by turns.
type loadedTable struct {
	channel       *discordtest.Channel
	players       [2]*discordtest.User
	acks, replies []time.Duration
}

func (b *bench) openDuels(count int) (tables []*loadedTable) {
	for i := range count {
		table := &loadedTable{channel: b.AddChannel(fmt.Sprint("ring", i), discordtest.Text, nil)}
		table.players = [2]*discordtest.User{b.AddUser("Red"), b.AddUser("Blue")}
		b.cam.Say(table.channel, "!game tracker")
		table.players[0].Say(table.channel, "!fight "+table.players[1].Mention())
		table.players[1].Say(table.channel, "!join")
		tables = append(tables, table)
	}
	for _, table := range tables {
		b.Await("a duel", func() bool { return table.channel.Latest.Offers("Pass") })
	}
	return tables
}

func (table *loadedTable) play(b *bench, moves int) {
	for range moves {
		var asking discordtest.Message
		b.Do(func() { asking = table.channel.Latest })
		player, started := table.players[0], time.Now()
		if slices.Contains(asking.Pinged, table.players[1].ID) || asking.Pinged == nil {
			player = table.players[1]
		}
		press := player.Press(asking, "Pass")
		time.Sleep(time.Second - time.Since(started))
		b.Await("a reply", func() bool { return table.channel.Latest.ID != asking.ID })
		b.Do(func() {
			table.acks, table.replies = append(table.acks, press.Took), append(table.replies, table.channel.Latest.At.Sub(started))
		})
	}
}
