//go:build linux

package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"rollbot/internal/testkit/loadtest"
)

//go:embed peers
var peers embed.FS

// contender is a bot that can be measured.
type contender struct {
	name string
	roll string
	// command prepares a folder, and returns what to run in it.
	command func(p place) (*exec.Cmd, error)
}

// place is where a bot is to run.
type place struct {
	bench
	folder, address string
	rooms           []string
}

var (
	rollbot      = contender{"rollbot", "!roll 2d6", serve(binary)}
	otherRollbot = contender{"the other rollbot", "!roll 2d6", serve(beside)}
	bareWriter   = contender{"bare writer", "!roll 2d6", func(p place) (*exec.Cmd, error) {
		self, err := os.Executable()
		return exec.CommandContext(p.ctx, self, append([]string{"-bare", p.address}, p.rooms...)...), err
	}}
	eggdrop = contender{"Eggdrop", "!dice 2d6", func(p place) (*exec.Cmd, error) {
		cmd := exec.CommandContext(p.ctx, "eggdrop", "-n", "-c", "-m", "eggdrop.conf")
		if os.Getuid() == 0 {
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return cmd, errors.Join(p.configure("eggdrop.conf"), os.Chmod(p.folder, 0o777))
	}}
	limnoria = contender{"Limnoria", "!dice 2d6", func(p place) (*exec.Cmd, error) {
		return exec.CommandContext(p.ctx, "supybot", "--allow-root", "limnoria.conf"), p.configure("limnoria.conf")
	}}
)

// serve runs the rollbot that a flag names.
func serve(program *string) func(place) (*exec.Cmd, error) {
	return func(p place) (*exec.Cmd, error) {
		return exec.CommandContext(p.ctx, *program, "serve", "--no-throttle",
			"--irc", "irc://"+p.address, "--join", strings.Join(p.rooms, ",")), nil
	}
}

func (p place) configure(file string) error {
	text, err := peers.ReadFile("peers/" + file)
	if err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(p.address)
	filled := strings.NewReplacer("@DIR@", p.folder, "@PORT@", port, "@CHANS@", strings.Join(p.rooms, " ")).Replace(string(text))
	return os.WriteFile(filepath.Join(p.folder, file), []byte(filled), 0o644)
}

// bot is a contender that is running, and in its rooms.
type bot struct {
	*loadtest.Server
	contender
	rooms   []*loadtest.Room
	folder  string
	process *os.Process
	started time.Time
}

// with runs a contender for the length of use. Runs with one home share their files.
func (b bench) with(c contender, home string, rooms int, use func(*bot) error) error {
	server, err := loadtest.Listen(b.ctx)
	if err != nil {
		return err
	}
	defer server.Close()
	running := &bot{Server: server, contender: c}
	p := place{bench: b, folder: filepath.Join(b.folder, home+"-"+strings.Fields(c.name)[0]), address: server.Address()}
	running.rooms, p.rooms = loadtest.Rooms(rooms)
	if err := os.MkdirAll(p.folder, 0o755); err != nil {
		return err
	}
	cmd, err := c.command(p)
	if err != nil {
		return err
	}

	var log bytes.Buffer
	cmd.Dir, cmd.Stderr, running.started = p.folder, &log, time.Now()
	if _, err := cmd.StdinPipe(); err != nil { // Eggdrop stops when its input ends.
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%w (on Debian: apt-get install eggdrop limnoria)", err)
	}
	running.process, running.folder = cmd.Process, p.folder
	err = server.Admit(rooms)
	if err == nil {
		err = use(running)
	}
	_ = cmd.Process.Kill() // It may have died, and then err says so.
	_ = cmd.Wait()
	if err != nil {
		return fmt.Errorf("%s: %w; its log ends:\n%s", c.name, err, log.Bytes()[max(0, log.Len()-1000):])
	}
	return nil
}
