//go:build unix

package sidefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// chown calls set with the owner of like. Only root can give a file away; others can at most share it with its group.
func chown(set func(user, group int) error, like fs.FileInfo) error {
	if like == nil {
		return nil
	}
	owner := like.Sys().(*syscall.Stat_t)
	if os.Geteuid() != 0 {
		_ = set(-1, int(owner.Gid))
		return nil
	}
	return set(int(owner.Uid), int(owner.Gid))
}

// tryLock takes the lock that bbolt takes, and reports false if another has it.
func tryLock(file *os.File) bool {
	return !errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

func removeUnlessHeld(path string) {
	file, err := os.OpenFile(path, os.O_RDWR|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}
