package scripts

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func modules(sources ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(sources, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func TestEachModuleRunsOnceAfterItsImports(t *testing.T) {
	script, err := Link(modules(
		"main.js", "import {b} from \"./lib/b.js\";\nimport \"./a.js\";\nran(3);",
		"lib/b.js", "import {a} from \"../a.js\";\nexport const b = ran(2);",
		"a.js", "export async function a() {}\nran(1);",
	), "main.js")
	order := regexp.MustCompile(`ran\(\d\)|return \{\w*\}`).FindAllString(script, -1)
	if got := strings.Join(order, " "); err != nil || got != "ran(1) return {a} ran(2) return {b} ran(3) return {}" {
		t.Errorf("it gives %s (%v)", script, err)
	}
}

func TestWhatCannotBeLinkedIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		`import "./loop.js";`:             "imports itself",
		`import "./missing.js";`:          "missing.js",
		`import {a as b} from "./a.js";`:  "cannot be linked",
		`import * as a from "./a.js";`:    "cannot be linked",
		`export let count = 0;`:           "cannot be linked",
		`export default 1;`:               "cannot be linked",
		`import("./a.js");`:               "cannot be linked",
		`export const end = "</SCRIPT>";`: "cannot be linked",
	} {
		_, err := Link(modules("main.js", line, "a.js", "", "loop.js", `import "./main.js";`), "main.js")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
	}
}
