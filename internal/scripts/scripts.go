// Package scripts puts a page's JavaScript modules into the page itself. So there is no
// build step and no second request, and the page's policy can allow them by their hash alone.
package scripts

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Page is the scripts of one page.
type Page struct {
	// Elements are what goes in the page.
	Elements template.HTML
	// Sources are what its Content-Security-Policy must have in script-src.
	Sources []string
}

// MustLoad returns a module with all that it imports, after some libraries, which are classic
// scripts. A library's licence goes wherever it does. It panics on a fault, since the files are built in.
func MustLoad(files fs.FS, module string, libraries ...string) (page Page) {
	add := func(tag, script string) {
		sum := sha256.Sum256([]byte(script))
		page.Sources = append(page.Sources, "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
		page.Elements += template.HTML(tag + script + "</script>\n")
	}
	for _, library := range libraries {
		licence := must(fs.ReadFile(files, must(fs.Glob(files, path.Dir(library)+"/LICENSE*"))[0]))
		add("<script>", fmt.Sprintf("/*\n%s*/\n%s", licence, must(fs.ReadFile(files, library))))
	}
	// Without async, a long page would have to arrive whole first.
	add(`<script type="module" async>`, must(Link(files, module)))
	return page
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	importLine = regexp.MustCompile(`^import (?:(\{\w+(?:, \w+)*\}) from )?"(\.\.?/[\w./-]+)";\s*$`)
	exportLine = regexp.MustCompile(`^export ((?:async function|function|class|const) (\w+)(?s:.*))`)
	// commentLine is left out, since every page carries its scripts.
	commentLine = regexp.MustCompile(`^\s*(//.*|/\*\*(.*\*/)?|\*( .*|/)?)\n$`)
	// refused finds the other forms of both, and what would end or confuse a script element.
	refused = regexp.MustCompile(`^\s*(import|export)\b|\bimport\(|(?i)</script|<!--`)
)

// Link returns an expression that runs a module, after those that it imports, and whose value is
// its exports. Each module keeps a scope of its own, and runs once. They may have no cycle, and
// only these forms, each on one line:
//
//	import "./a.js";
//	import {a, b} from "./a.js";
//	export function a…    (or async function, class, or const with one name)
func Link(files fs.FS, module string) (string, error) {
	l := linker{files: files, linked: map[string]bool{}}
	err := l.add(module, nil)
	return fmt.Sprintf("(modules => {\n\"use strict\";\n%sreturn modules[%q];\n})({})", &l.script, module), err
}

type linker struct {
	files  fs.FS
	linked map[string]bool
	script strings.Builder
}

func (l *linker) add(module string, importers []string) error {
	if slices.Contains(importers, module) {
		return fmt.Errorf("%s imports itself, by way of %s", module, strings.Join(importers, ", "))
	}
	if l.linked[module] {
		return nil
	}
	source, err := fs.ReadFile(l.files, module)
	if err != nil {
		return err
	}
	var body strings.Builder
	var exports []string
	for line := range strings.Lines(strings.ReplaceAll(string(source), "\r\n", "\n")) {
		if match := importLine.FindStringSubmatch(line); match != nil {
			names, imported := match[1], path.Join(path.Dir(module), match[2])
			if err := l.add(imported, append(importers, module)); err != nil {
				return err
			}
			line = fmt.Sprintf("const %s = modules[%q];\n", cmp.Or(names, "{}"), imported)
		} else if match := exportLine.FindStringSubmatch(line); match != nil {
			line, exports = match[1], append(exports, match[2])
		}
		if refused.MatchString(line) {
			return fmt.Errorf("%s has a line that cannot be linked: %s", module, strings.TrimSpace(line))
		}
		if !commentLine.MatchString(line) {
			body.WriteString(strings.TrimLeft(line, " "))
		}
	}
	l.linked[module] = true
	names := strings.Join(exports, ", ")
	fmt.Fprintf(&l.script, "modules[%q] = (() => {\n%s\nreturn {%s};\n})();\n", module, &body, names)
	return nil
}
