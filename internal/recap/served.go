package recap

import (
	"embed"
	"html/template"
	"strings"

	"rollbot/internal/scripts"
)

var (
	//go:embed assets/served.css
	servedStyle string

	//go:embed assets/dicecheck assets/js-sha256
	scriptFiles embed.FS
	// Browsers offer their own SHA-256 only over https and on localhost.
	diceCheck = scripts.MustLoad(scriptFiles, "assets/dicecheck/button.js", "assets/js-sha256/sha256.min.js")
)

// servedParts are what a served recap has, and an exported file does not.
type servedParts struct {
	Policy    string
	Style     template.CSS
	Downloads []Format
	Scripts   template.HTML
}

func newServedParts() *servedParts {
	return &servedParts{Policy(), template.CSS(servedStyle), Formats, diceCheck.Elements}
}

// Policy returns the Content-Security-Policy that Page.Show needs. It lets the
// page run only its own scripts, and fetch only from its own server.
func Policy() string {
	return "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; " +
		"form-action 'none'; script-src " + strings.Join(diceCheck.Sources, " ")
}
