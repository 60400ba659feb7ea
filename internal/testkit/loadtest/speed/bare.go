//go:build linux

package main

import (
	"bufio"
	"context"
	endian "encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// runBareWriter is the least that a bot could do and lose nothing: one small
// record for each command, all that are waiting in one synced commit, and then the replies.
func runBareWriter(ctx context.Context) error {
	db, err := bolt.Open("bare.db", 0o600, nil)
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", *bareAt)
	if err != nil {
		return err
	}
	defer conn.Close()
	in, out := bufio.NewReaderSize(conn, 1<<20), bufio.NewWriterSize(conn, 1<<20)
	fmt.Fprintf(out, "NICK bot\r\nJOIN %s\r\n", strings.Join(flag.Args(), ","))

	for {
		if err := out.Flush(); err != nil {
			return err
		}
		var records []string
		for len(records) == 0 || in.Buffered() > 0 {
			line, err := in.ReadString('\n')
			if err != nil {
				return err
			}
			if words := strings.SplitN(line, " ", 4); words[1] == "PRIVMSG" {
				records = append(records, fmt.Sprintf("PRIVMSG %s :%d and %d\r\n", words[2], rand.IntN(6)+1, rand.IntN(6)+1))
			}
		}
		if err := db.Update(func(tx *bolt.Tx) error { return appendAll(tx, records) }); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s", strings.Join(records, ""))
	}
}

func appendAll(tx *bolt.Tx, records []string) error {
	log, err := tx.CreateBucketIfNotExists([]byte("log"))
	if err != nil {
		return err
	}
	log.FillPercent = 1
	for _, record := range records {
		n, err := log.NextSequence()
		if err == nil {
			err = log.Put(endian.BigEndian.AppendUint64(nil, n), []byte(record))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
