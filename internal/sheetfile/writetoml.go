package sheetfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"rollbot/parser"
)

// WriteTOML writes a pack with each sheet's Holds nested under it. It writes
// nothing if a sheet would not read back.
func WriteTOML(w io.Writer, p Pack) error {
	var out bytes.Buffer
	var heading []parser.Assignment
	for _, v := range []parser.Assignment{{Key: "game", Value: p.Game}, {Key: "about", Value: p.About}} {
		if v.Value != "" {
			heading = append(heading, v)
			fmt.Fprintf(&out, "%s = %s\n", v.Key, tomlString(v.Value))
		}
	}
	err := writeTables(&out, "", p.Sheets, heading)
	if err != nil {
		return err
	}
	_, err = w.Write(bytes.TrimPrefix(out.Bytes(), []byte("\n")))
	return err
}

// writeTables writes sheets under a table that has the values above.
func writeTables(out *bytes.Buffer, prefix string, sheets []Sheet, above []parser.Assignment) error {
	for _, sheet := range sheets {
		values, err := sheet.written()
		if err != nil {
			return err
		}
		for _, v := range above {
			if v.Key == sheet.Kind {
				return sheet.Fault("", errors.New("its kind is also a key above it, which TOML cannot hold; use CSV"))
			}
		}
		table := prefix + tomlKey(sheet.Kind)
		fmt.Fprintf(out, "\n[[%s]]\nname = %s\n", table, tomlString(sheet.Name))
		for _, v := range values {
			fmt.Fprintf(out, "%s = %s\n", tomlKey(v.Key), tomlValue(v.Value))
		}
		err = writeTables(out, table+".", sheet.Holds, append(values, parser.Assignment{Key: "name"}))
		if err != nil {
			return err
		}
	}
	return nil
}

var bareKey = regexp.MustCompile(`^\w+$`)

func tomlKey(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return tomlString(key)
}

// tomlValue leaves a number bare only if it reads back as it is, unlike 007 or +2.
func tomlValue(text string) string {
	n, err := strconv.ParseInt(text, 10, 64)
	if err == nil && strconv.FormatInt(n, 10) == text {
		return text
	}
	return tomlString(text)
}

// Clean text has no control characters, so nothing else needs an escape.
var tomlEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func tomlString(text string) string {
	return `"` + tomlEscapes.Replace(parser.Clean(text)) + `"`
}
