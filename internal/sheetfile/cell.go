package sheetfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"rollbot/parser"
)

var (
	// The shape of #NAME? and #DIV/0! is the same in most languages.
	spreadsheetError = regexp.MustCompile(`^(#[¡¿]?\p{Lu}[\p{Lu}\d/_ ]+[!?]|#N/[ABD]|#NV|#{3,}|Err:\d{3})$`)
	groupedNumber    = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}([.,' ]\d{3})+([.,]\d+)?$`)
	exponentNumber   = regexp.MustCompile(`^-?\d([.,]\d+)?E[-+]\d\d+$`)
	// This is what Excel makes of 3/4 or 1-2.
	accidentalDate = regexp.MustCompile(`(?i)^\d\d?-` + month + `$`)
	wholeNumber    = regexp.MustCompile(`^([-+−]?\d+)([.,]0+)?$`)
)

var errTwoWays = errors.New("can be read in two ways; write the number with digits alone, " +
	"or put ' before it to keep it as text")

// cellText reads a cell that holds a name, which is never a number.
func cellText(cell string) (string, error) {
	if spreadsheetError.MatchString(cell) {
		return "", fmt.Errorf("%s is a spreadsheet's error; type the value again, with ' before it if it starts with =, + or -", parser.Quote(cell))
	}
	return unguard(cell), nil
}

// cellValue reads a cell that holds a field's value.
func cellValue(cell string) (string, error) {
	switch {
	case groupedNumber.MatchString(cell):
		return "", fmt.Errorf("%s %w", parser.Quote(cell), errTwoWays)
	case exponentNumber.MatchString(cell):
		return inFull(cell)
	case accidentalDate.MatchString(cell):
		return "", fmt.Errorf("%s looks like a date that the spreadsheet made; type the value again, with ' before it", parser.Quote(cell))
	case wholeNumber.MatchString(cell):
		return strings.Replace(wholeNumber.ReplaceAllString(cell, "$1"), "−", "-", 1), nil
	case isTruth(cell):
		return strings.ToLower(cell), nil
	default:
		return cellText(cell)
	}
}

// inFull writes out a number such as 3.0E+01, if it shows each digit down to the units.
func inFull(cell string) (string, error) {
	number := strings.Replace(cell, ",", ".", 1)
	digits, power, _ := strings.Cut(number, "E")
	_, decimals, _ := strings.Cut(digits, ".")
	exponent, _ := strconv.Atoi(power) // One too long to read is the greatest.
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || exponent > len(decimals) {
		return "", fmt.Errorf("%s may have lost digits; write the number in full, or put ' before it to keep it as text", parser.Quote(cell))
	}
	return strconv.FormatFloat(value, 'f', -1, 64), nil
}

func isTruth(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

var keyGap = regexp.MustCompile(`[ \p{Pd}]+`)

// keyOf gives max_hp for "Max HP".
func keyOf(text string) string {
	return keyGap.ReplaceAllString(parser.Fold(text), "_")
}

func isNameHeader(cell string) bool {
	return parser.Fold(cell) == "name"
}
