package sheetfile

import (
	"regexp"
	"strings"
)

const (
	// The apostrophe is among them so that the guard can be told from the text.
	formulaStart = `[ "]*[-=+@＝＋－＠−']`
	month        = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`
)

var (
	// A longer number is saved as 1.23457E+11.
	plainNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,9})$`)
	formula     = regexp.MustCompile(`^` + formulaStart)
	// Each language has its own dates, times and money, so all but dice are suspect.
	numeric    = regexp.MustCompile(`^\PL*\pN`)
	dice       = regexp.MustCompile(`^\d+[dD]\d`)
	monthFirst = regexp.MustCompile(`(?i)^` + month + `\PL*\d`)

	// Some spreadsheets start a cell after a semicolon too.
	innerFormula = regexp.MustCompile(`;(` + formulaStart + `)`)
	innerGuard   = regexp.MustCompile(`;'(` + formulaStart + `)`)
)

// guard puts an apostrophe before whatever a spreadsheet, or Read, would take
// for anything but the text that it is.
func guard(text string) string {
	cell := innerFormula.ReplaceAllString(text, ";'$1")
	if needsGuard(text) {
		return "'" + cell
	}
	return cell
}

// unguard undoes guard, and leaves the apostrophe of 'Tis.
func unguard(cell string) string {
	text := innerGuard.ReplaceAllString(cell, ";$1")
	if strings.HasPrefix(text, "'") && needsGuard(text[1:]) {
		return text[1:]
	}
	return text
}

func needsGuard(text string) bool {
	if text == "" || plainNumber.MatchString(text) || dice.MatchString(text) {
		return false
	}
	return formula.MatchString(text) || numeric.MatchString(text) || monthFirst.MatchString(text) ||
		isTruth(text) || spreadsheetError.MatchString(text) || isNameHeader(text)
}
