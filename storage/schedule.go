package storage

import (
	"encoding/binary"
	"slices"
	"time"
)

// Wake is a time at which one game at one table wants to be looked at. The
// deadlines themselves are part of the game's state; the schedule only spares
// the referee from reading every table to find the next.
type Wake struct {
	At    time.Time
	Table TableID
	Game  string
}

const timeSize = 12

// encodeTime sorts as time does, before 1970 too.
func encodeTime(at time.Time) []byte {
	return binary.BigEndian.AppendUint32(number(uint64(at.Unix())^1<<63), uint32(at.Nanosecond()))
}

func decodeTime(key []byte) time.Time {
	return time.Unix(int64(binary.BigEndian.Uint64(key)^1<<63), int64(binary.BigEndian.Uint32(key[8:]))).UTC()
}

func (w Wake) owner() []byte {
	return append(w.Table.key(), w.Game...)
}

// Schedule makes sure that the game is woken at w.At or sooner. An earlier
// wake is left alone, so a deadline that keeps moving away costs no writes.
func (tx *Tx) Schedule(w Wake) error {
	current, err := tx.get(wakesBucket, w.owner())
	if err != nil || current != nil && !decodeTime(current).After(w.At) {
		return err
	}
	if err := tx.Unschedule(w); err != nil {
		return err
	}
	at := encodeTime(w.At)
	if err := tx.put(deadlinesBucket, slices.Concat(at, w.owner())); err != nil {
		return err
	}
	return tx.put(wakesBucket, w.owner(), at)
}

// Unschedule removes the wake of w's game and table, whatever its time.
func (tx *Tx) Unschedule(w Wake) error {
	current, err := tx.get(wakesBucket, w.owner())
	if current == nil {
		return err
	}
	if err := tx.delete(deadlinesBucket, slices.Concat(current, w.owner())); err != nil {
		return err
	}
	return tx.delete(wakesBucket, w.owner())
}

// NextWake returns the earliest wake, if there is one.
func (tx *Tx) NextWake() (w Wake, ok bool, err error) {
	key, sealed := tx.cursor(deadlinesBucket).First()
	if key == nil {
		return Wake{}, false, nil
	}
	if _, err := unseal(deadlinesBucket, key, sealed); err != nil {
		return Wake{}, false, err
	}
	owner := key[timeSize:]
	return Wake{decodeTime(key), TableID(binary.BigEndian.Uint32(owner)), string(owner[4:])}, true, nil
}
