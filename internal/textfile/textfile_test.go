package textfile

import (
	"errors"
	"strings"
	"testing"
)

func TestEveryPromisedFormReadsAlike(t *testing.T) {
	for _, saved := range []string{
		"é\n\nb\n", "é\r\n\r\nb", "é\r\rb\r", "\ufeffé\n\n\ufeffb\n", "\xe9\n\nb\n",
		"\xff\xfe\xe9\x00\n\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00\n\x00b",
	} {
		if got, err := Read(strings.NewReader(saved)); got != "é\n\nb\n" || err != nil {
			t.Errorf("%q gave %q and %v", saved, got, err)
		}
	}
}

func TestUTF16WithNoMarkIsRefused(t *testing.T) {
	if got, err := Read(strings.NewReader("a\x00\n\x00")); !errors.Is(err, errNotText) {
		t.Errorf("got %q and %v", got, err)
	}
}
