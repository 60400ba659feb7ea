package irctest

import (
	"bytes"
	_ "embed"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/ci"
)

//go:embed testdata/ngircd.conf
var ngircdConfig string

// NgIRCd starts Debian's ngircd on loopback, and returns its address. password
// is the server's, and may be empty.
func NgIRCd(t testing.TB, password string) string {
	t.Helper()
	program, address, folder := find(t, "ngircd"), freeAddresses(t, 1)[0], sharedFolder(t)
	fill := strings.NewReplacer("@PORT@", port(address), "@PASSWORD@", password).Replace
	start(t, folder, program, "--nodaemon", "--config", write(t, folder, "ngircd.conf", fill(ngircdConfig)))
	awaitListener(t, address)
	return address
}

// find skips the test if a program is missing, except in CI.
func find(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if ci.Running() {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("this test needs %s: apt-get install %[1]s", name)
	return ""
}

// freeAddresses holds each until it has them all, so that no two are the same.
func freeAddresses(t testing.TB, count int) (addresses []string) {
	t.Helper()
	for range count {
		listener := chattest.Listen(t)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func port(address string) string {
	return address[strings.LastIndex(address, ":")+1:]
}

// sharedFolder can be read by a server that gives up being root.
func sharedFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "irctest-") //nolint:usetesting // The parent of t.TempDir is private.
	chattest.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	chattest.Must(t, os.Chmod(folder, 0o755))
	return folder
}

func write(t testing.TB, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	chattest.Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// start runs a program until the test ends, and shows its output if that fails.
func start(t testing.TB, folder, program string, args ...string) {
	t.Helper()
	var output bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdout, command.Stderr = folder, &output, &output
	chattest.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Wait() // The end of the context has killed it.
		if t.Failed() {
			t.Logf("%s said:\n%s", program, &output)
		}
	})
}

func awaitListener(t testing.TB, address string) {
	t.Helper()
	for deadline := time.Now().Add(chattest.Patience); ; time.Sleep(20 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err == nil {
			_ = conn.Close()
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
