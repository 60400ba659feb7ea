package recap

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rollbot/internal/journal"
)

// Verify recomputes the dice of a JSON export, and returns a report. The error
// names the first die that is changed, missing or out of order.
func Verify(export io.ReadSeeker) (string, error) {
	// The seeds are needed first, and may stand anywhere.
	head, err := scanExport(export, nil)
	switch {
	case err != nil:
		return "", err
	case head.Format != jsonFormat:
		return "", errNoExport
	case head.Version != jsonVersion:
		return "", fmt.Errorf("it is in version %d of the format, and this rollbot reads version %d", head.Version, jsonVersion)
	}
	a, err := newAudit(head)
	if err != nil {
		return "", err
	}
	if _, err := scanExport(export, a.entry); err != nil {
		return "", err
	}
	if err := a.finish(); err != nil {
		return "", err
	}
	return a.report(), nil
}

// manifest is what an export says of its entries, to be checked against them.
type manifest struct {
	jsonHead
	Seeds    []*seedUse `json:"seeds"`
	Checksum string     `json:"dice_checksum"`
}

var errNoExport = errors.New("it is no JSON export; rollbot export --format json makes one")

// scanExport returns an export's manifest. If each is set, it is called with one entry at a time.
func scanExport(export io.ReadSeeker, each func(*journal.Entry) error) (head manifest, err error) {
	if _, err := export.Seek(0, io.SeekStart); err != nil {
		return head, err
	}
	// PowerShell saves redirected output as UTF-16.
	decoder := json.NewDecoder(transform.NewReader(export, unicode.BOMOverride(transform.Nop)))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return head, errNoExport
	}
	fields := map[string]json.RawMessage{}
	for err == nil && decoder.More() {
		var key json.Token
		var value json.RawMessage
		key, err = decoder.Token()
		switch {
		case err != nil:
			err = malformed(err)
		case key == "entries" && each != nil:
			err = scanList(decoder, each)
		case key == "entries" || key == "talk" || key == "scenes":
			err = scanList(decoder, func(*struct{}) error { return nil })
		default:
			err = malformed(decoder.Decode(&value))
			fields[fmt.Sprint(key)] = value
		}
	}
	if err != nil {
		return head, err
	}
	if _, err := decoder.Token(); err != nil {
		return head, malformed(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return head, errors.New("something follows the export's end")
	}
	data, err := json.Marshal(fields)
	return head, errors.Join(err, malformed(json.Unmarshal(data, &head)))
}

func scanList[T any](decoder *json.Decoder, each func(*T) error) error {
	if token, _ := decoder.Token(); token != json.Delim('[') {
		return errNoExport
	}
	for decoder.More() {
		var element T
		if err := decoder.Decode(&element); err != nil {
			return malformed(err)
		}
		if err := each(&element); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return malformed(err)
}

func malformed(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut short")
	default:
		return fmt.Errorf("its JSON is broken: %w", err)
	}
}
