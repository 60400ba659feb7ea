package recap

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
)

var (
	//go:embed assets/served.css
	servedStyle string

	// Browsers offer their own SHA-256 only over https and on localhost.
	//go:embed assets/js-sha256/sha256.min.js
	libraryScript string
	//go:embed assets/js-sha256/LICENSE.txt
	libraryLicence string

	//go:embed assets/dicecheck/stream.js
	streamScript string
	//go:embed assets/dicecheck/export.js
	exportScript string
	//go:embed assets/dicecheck/audit.js
	auditScript string
	//go:embed assets/dicecheck/report.js
	reportScript string
	//go:embed assets/dicecheck/button.js
	buttonScript string

	// The licence goes wherever the library does.
	servedScripts = []template.JS{
		template.JS("/*\n" + libraryLicence + "*/\n" + libraryScript),
		template.JS(streamScript + exportScript + auditScript + reportScript + buttonScript),
	}
)

// servedParts are what a served recap has, and an exported file does not.
type servedParts struct {
	Policy    string
	Style     template.CSS
	Downloads []Format
	Scripts   []template.JS
}

func newServedParts() *servedParts {
	return &servedParts{Policy: Policy(), Style: template.CSS(servedStyle), Downloads: Formats, Scripts: servedScripts}
}

// Policy returns the Content-Security-Policy that Page.Show needs. It lets the
// page run only its own scripts, and fetch only from its own server.
func Policy() string {
	var hashes []string
	for _, script := range servedScripts {
		sum := sha256.Sum256([]byte(script))
		hashes = append(hashes, "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
	}
	return "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; script-src " + strings.Join(hashes, " ")
}
