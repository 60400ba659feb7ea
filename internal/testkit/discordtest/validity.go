package discordtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func size(text string) int {
	return len(utf16.Encode([]rune(text)))
}

func within(text string, most int) bool {
	return text != "" && size(text) <= most
}

// readBody says what Discord would find wrong with a message, or what would let it ping anybody.
func readBody(payload []byte, isEdit bool) (b body, fault string) {
	if err := json.Unmarshal(payload, &b); err != nil {
		return b, err.Error()
	}
	embedded := 0
	for _, embed := range b.Embeds {
		if embedded += size(embed.Description); !within(embed.Description, 4096) || embedded > 6000 {
			return b, "has an embed that is empty or too long"
		}
	}
	switch {
	case size(b.Content) > 2000 || len(b.Nonce) > 25:
		return b, "is too long"
	case !isEdit && strings.TrimSpace(b.Content) == "" && b.Embeds == nil:
		return b, "is empty"
	case b.Mentions == nil || b.Mentions.Parse == nil || len(b.Mentions.Parse) > 0:
		return b, "does not bound its mentions"
	}
	return b, rowsFault(b.Components)
}

func rowsFault(rows []Component) string {
	if len(rows) > 5 {
		return "has over 5 rows"
	}
	taken := map[string]bool{}
	isNew := func(id string) bool {
		defer func() { taken[id] = true }()
		return !taken[id]
	}
	for _, row := range rows {
		if row.Type != 1 || len(row.Components) == 0 || len(row.Components) > 5 {
			return "has a row that is empty or too long"
		}
		for _, c := range row.Components {
			isButton, isMenu := c.Type == 2 && within(c.Label, 80), c.Type == 3 && len(row.Components) == 1
			if !within(c.CustomID, 100) || !isNew(c.CustomID) || !isButton && (!isMenu || len(c.Options) == 0 || len(c.Options) > 25) {
				return fmt.Sprintf("has the bad component %+v", c)
			}
			for _, o := range c.Options {
				if !within(o.Label, 100) || !within(o.Value, 100) || size(o.Description) > 100 || !isNew(c.CustomID+" "+o.Value) {
					return fmt.Sprintf("has the bad option %+v", o)
				}
			}
		}
	}
	return ""
}

var commandName = regexp.MustCompile(`^[-_a-z0-9]{1,32}$`)

func commandsFault(commands []Command) string {
	taken := map[string]bool{}
	for _, c := range commands {
		if !commandName.MatchString(c.Name) || !within(c.Description, 100) || taken[c.Name] || len(commands) > 100 || len(c.Options) > 25 {
			return fmt.Sprintf("has the bad command %+v", c)
		}
		taken[c.Name] = true
		for i, o := range c.Options {
			late := i > 0 && o.Required && !c.Options[i-1].Required
			if !commandName.MatchString(o.Name) || !within(o.Description, 100) || taken[c.Name+" "+o.Name] || late {
				return fmt.Sprintf("has the bad option %+v", o)
			}
			taken[c.Name+" "+o.Name] = true
		}
	}
	return ""
}

// description is Discord's own of its API. A nil one checks nothing.
type description struct {
	mu       sync.Mutex
	paths    map[string]any
	compiler *jsonschema.Compiler
}

var loadDescription = sync.OnceValues(func() (*description, error) {
	data, err := os.ReadFile(os.Getenv("DISCORD_API_SPEC"))
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	root := document.(map[string]any)
	closeObjects(root["components"])
	d := &description{paths: root["paths"].(map[string]any), compiler: jsonschema.NewCompiler()}
	return d, d.compiler.AddResource("discord.json", root)
})

// closeObjects has a misspelt field be a fault.
func closeObjects(node any) {
	if fields, ok := node.(map[string]any); ok {
		for _, child := range fields {
			closeObjects(child)
		}
		if fields["properties"] != nil && fields["type"] != nil && fields["additionalProperties"] == nil {
			fields["additionalProperties"] = false
		}
	}
}

func describedBy(t testing.TB) *description {
	t.Helper()
	if os.Getenv("DISCORD_API_SPEC") == "" {
		return nil
	}
	d, err := loadDescription()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *description) check(method, path string, payload []byte) error {
	if d == nil {
		return nil
	}
	method = strings.ToLower(method)
	operations, _ := d.paths[path].(map[string]any)
	if operations[method] == nil {
		return fmt.Errorf("there is no %s %s", method, path)
	}
	if operations[method].(map[string]any)["requestBody"] == nil && len(payload) == 0 {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	pointer := strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(path)
	schema, err := d.compiler.Compile("discord.json#/paths/" + pointer + "/" + method + "/requestBody/content/application~1json/schema")
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(payload))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
