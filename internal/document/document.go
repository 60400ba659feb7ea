// Package document reads TOML that people have typed: keys in any letter case,
// numbers in quotes or not, and every fault reported with its file, line and key.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"rollbot/internal/textfile"
	"rollbot/parser"
)

const (
	maxBytes = 4 << 20
	// The decoder's time grows with the square of a table's keys.
	maxKeys  = 500
	maxDepth = 16
)

// Node is a key of a document with what it holds: values, or further keys.
type Node struct {
	// Key is folded, and has _ for -.
	Key  string
	File string
	Line int
	// Values holds one text for a plain value, and any number for an array.
	Values  []string
	IsArray bool
	// Keys are in the order of the file. Each [[table]] is a Node of its own.
	Keys    []*Node
	IsTable bool

	depth int
}

// Read parses a document. name is used in errors.
func Read(name string, r io.Reader) (*Node, error) {
	text, err := textfile.Read(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s: is larger than %d MiB", name, maxBytes>>20)
	}

	b := builder{root: &Node{File: name, Line: 1, IsTable: true}}
	b.last, b.spelled, b.keys = map[child]*Node{}, map[child]bool{}, map[*Node]int{}
	b.parser.Reset([]byte(text))
	for table := b.root; b.tooBig == nil && b.parser.NextExpression(); {
		switch expression := b.parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			b.keyValue(table, expression)
		case unstable.Table, unstable.ArrayTable:
			table = b.descend(b.root, expression, true)
		default:
		}
	}
	if b.tooBig != nil {
		return nil, b.tooBig
	}
	// The decoder checks the rules that the parser alone does not.
	if err := toml.Unmarshal([]byte(text), &struct{}{}); err != nil {
		return nil, syntaxError(name, text, err)
	}
	return b.root, errors.Join(b.err, b.parser.Error())
}

var keyAndValue = regexp.MustCompile(`^\s*([\w-]+)\s*([=:]?)\s*(.*)$`)

func syntaxError(name, text string, err error) error {
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	row, _ := decodeErr.Position()
	lines := strings.Split(text, "\n")
	line := lines[min(max(row, 1), len(lines))-1]
	cause := strings.TrimPrefix(decodeErr.Error(), "toml: ")

	// The line itself is not repeated, since it may hold a password.
	var key, hint string
	match := keyAndValue.FindStringSubmatch(line)
	if match != nil {
		key = match[1] + ": "
	}
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		hint = `; use plain quotes (") in place of curly ones`
	case strings.HasPrefix(line, "```"):
		hint = "; this line is Markdown, so delete it"
	case strings.ContainsAny(line, "\u00a0\u200b"):
		hint = "; the line holds a non-breaking or zero-width space, so type it again"
	case match == nil || strings.Contains(cause, "already"):
	case match[2] != "=":
		hint = "; write key = value"
	case strings.Contains(match[3], `\`):
		hint = `; put text with a backslash in single quotes`
	case !strings.ContainsAny(match[3], `"'`):
		hint = `; put the value in quotes`
	}
	return fmt.Errorf("%s:%d: %s%s%s", name, row, key, cause, hint)
}

type builder struct {
	parser unstable.Parser
	root   *Node
	// err is the first fault, and tooBig one that ends the reading.
	err, tooBig error
	// last holds each table's latest node of a key.
	last map[child]*Node
	// spelled holds the keys as the decoder tells them apart, and keys counts those of each table.
	spelled map[child]bool
	keys    map[*Node]int
	// breaks counts the line breaks before offset, which is that of the last node met.
	offset, breaks int
}

type child struct {
	of  *Node
	key string
}

// lineOf counts on from the last node, since the parser would count from the file's start each time.
func (b *builder) lineOf(node *unstable.Node) int {
	if start := int(node.Raw.Offset); start > b.offset {
		b.breaks += bytes.Count(b.parser.Data()[b.offset:start], []byte{'\n'})
		b.offset = start
	}
	return b.breaks + 1
}

// descend returns the node for a dotted key, making what is missing.
func (b *builder) descend(from *Node, expression *unstable.Node, table bool) *Node {
	for parts := expression.Key(); b.tooBig == nil && parts.Next(); {
		typed := string(parts.Node().Data)
		key := strings.ReplaceAll(parser.Fold(typed), "-", "_")
		node := &Node{Key: key, File: from.File, Line: b.lineOf(parts.Node()), IsTable: table || !parts.IsLast()}
		node.depth = from.depth + 1
		b.count(from, typed, node)
		switch known := b.last[child{from, key}]; {
		case known == nil, known.IsTable && parts.IsLast() && expression.Kind == unstable.ArrayTable:
			b.add(from, node)
		case known.IsTable && node.IsTable:
			node = known
		default:
			if b.err == nil {
				b.err = node.Errorf("is given twice; it is on line %d too", known.Line)
			}
			node = known
		}
		from = node
	}
	return from
}

func (b *builder) add(table, node *Node) {
	table.Keys, b.last[child{table, node.Key}] = append(table.Keys, node), node
}

// count holds a table to its limits as it gets a key.
func (b *builder) count(table *Node, typed string, node *Node) {
	if !b.spelled[child{table, typed}] {
		b.spelled[child{table, typed}] = true
		b.keys[table]++
	}
	if b.keys[table] > maxKeys {
		b.tooBig = node.Errorf("is past the %d keys that may stand under one heading", maxKeys)
	} else if node.depth > maxDepth {
		b.tooBig = node.Errorf("lies more than %d tables deep", maxDepth)
	}
}

func (b *builder) keyValue(table *Node, expression *unstable.Node) {
	value := expression.Value()
	node := b.descend(table, expression, false)
	if value.Kind != unstable.Array {
		b.fill(node, value)
		return
	}
	node.IsArray = true
	for items, first := value.Children(), true; items.Next(); first = false {
		// An array of inline tables is the same as several [[tables]].
		if items.Node().Kind == unstable.InlineTable && !first {
			node = &Node{Key: node.Key, File: node.File, Line: b.lineOf(items.Node()), depth: node.depth}
			b.add(table, node)
		}
		b.fill(node, items.Node())
	}
}

func (b *builder) fill(node *Node, value *unstable.Node) {
	text := string(value.Data)
	switch value.Kind {
	case unstable.InlineTable:
		node.IsTable, node.IsArray = true, false
		for pairs := value.Children(); b.tooBig == nil && pairs.Next(); {
			b.keyValue(node, pairs.Node())
		}
		return
	case unstable.Array:
		if b.err == nil {
			b.err = node.Errorf("cannot hold a list within a list")
		}
	case unstable.Integer:
		if n, err := strconv.ParseInt(text, 0, 64); err == nil {
			text = strconv.FormatInt(n, 10)
		}
	case unstable.Float:
		if n, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
			text = strconv.FormatFloat(n, 'f', -1, 64)
		}
	default:
	}
	node.Values = append(node.Values, text)
}

// Errorf returns a fault at this node.
func (n *Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s: %w", n.File, n.Line, n.Key, fmt.Errorf(format, args...))
}

// Text returns the node's one value.
func (n *Node) Text() (string, error) {
	if n.IsTable || len(n.Values) != 1 {
		return "", errors.New("takes a single value")
	}
	return strings.TrimSpace(n.Values[0]), nil
}

// List returns the node's values. A single one may list several, with commas.
func (n *Node) List() ([]string, error) {
	if n.IsTable {
		return nil, errors.New(`takes a list, such as ["a", "b"]`)
	}
	items := slices.Clone(n.Values)
	if !n.IsArray {
		items = strings.Split(n.Values[0], ",")
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" }), nil
}

// Unknown is the fault of a key that is none of the known ones.
func (n *Node) Unknown(known []string) error {
	nearest, _ := parser.Nearest(n.Key, known)
	return n.Errorf("is not a key here; the nearest is %s", nearest)
}
