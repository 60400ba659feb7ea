package reading

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/phrasing"
	"rollbot/parser"
	"rollbot/rounds"
)

// RolePlay is what role-play may follow a command's arguments.
type RolePlay int

// The kinds of role-play that are allowed. Unmarked includes Marked.
const (
	NoRolePlay RolePlay = iota
	// Marked role-play is in quotes, stars or brackets, or follows a dash or a full stop.
	Marked
	// Unmarked role-play runs on from the move.
	Unmarked
)

// toADuel is how a challenge may end.
var toADuel = regexp.MustCompile(`(?i) to an? (duel|fight|match|battle|spar|rematch)$`)

// BeforeNewName cuts role-play off the arguments of a command that would
// otherwise take it for a name, as "join *draws her sword*" would for a team's.
func BeforeNewName(c *rounds.Call, command *rounds.Command, args string) Reading {
	if !hasArg(command, isPhrase) {
		return Reading{Text: args}
	}
	if isTaunt(c, command, args) {
		return Reading{Flavour: strings.TrimLeft(args, "-–— ")}
	}
	name, flavour := phrasing.CutFromName(args)
	if command.Name == "fight" {
		name = toADuel.ReplaceAllString(name, "")
	}
	return Reading{name, flavour}
}

// isTaunt reports whether all that follows a command is role-play: it comes after
// a dash, or it is a sentence and the command says yes to a challenge.
func isTaunt(c *rounds.Call, command *rounds.Command, args string) bool {
	if args == "" || !hasArg(command, isOptionalPhrase) || c.IsName(parser.Unquote(args)) {
		return false
	}
	return strings.HasPrefix(args, "- ") ||
		phrasing.IsSentence(args) && contract.Of(c.Game).Shortcuts(c).Yes == command.Name
}

// Arguments reads c.Args as people put them, after the command was refused as typed. It fails
// with the better of its own cause and that refusal. The refusal is nil if the command
// was rewritten from a looser line, and so has not been tried yet.
func Arguments(c *rounds.Call, command *rounds.Command, refusal error, allowed RolePlay) (Reading, error) {
	if command.Ready != nil && command.Ready(c) != nil {
		return Reading{}, refusal
	}
	r := newReader(c, command)
	readAsTyped := r.bind(c.Args).err == nil
	whole := r.tidy(c.Args)
	switch {
	case refusal == nil && whole == nil:
		return Reading{Text: c.Args}, nil
	case whole != nil && whole.err == nil && (refusal == nil || whole.changed):
		return Reading{Text: whole.text}, nil
	case refusal == nil:
		refusal, readAsTyped = whole.err, false
	case readAsTyped && !takesAnyWords(command):
		return Reading{}, refusal
	case !readAsTyped && whole != nil && whole.err != nil:
		refusal = whole.err
	}
	if allowed == NoRolePlay {
		return Reading{}, refusal
	}
	return r.cutMarked(whole, readAsTyped, refusal, allowed)
}

// takesAnyWords reports whether role-play would have been read as an argument.
func takesAnyWords(command *rounds.Command) bool {
	return hasArg(command, isOptionalPhrase) ||
		hasArg(command, func(arg *rounds.Arg) bool { return arg.Form == rounds.Assignments })
}

// cutMarked tries the arguments without each ending that is marked as role-play.
func (r *reader) cutMarked(whole *tidied, readAsTyped bool, refusal error, allowed RolePlay) (Reading, error) {
	for move, flavour := range phrasing.Flavours(r.call.Args) {
		isQuotedName := move == "" && parser.Unquote(flavour) != flavour
		mayBeInNewName := !hasArg(r.command, isOptionalPhrase) && !strings.Contains(move, "=")
		if readAsTyped && (isQuotedName || mayBeInNewName) {
			continue
		}
		switch shorter := r.tidy(move); {
		case shorter == nil:
		case shorter.err == nil && shorter.leadsOn():
			return Reading{}, refusal
		case shorter.err == nil:
			return Reading{shorter.text, flavour}, shorter.doubt(flavour)
		case !readAsTyped:
			whole, refusal = nil, shorter.err
		}
	}
	if whole == nil || whole.stuck == len(whole.words) {
		return Reading{}, refusal
	}
	return whole.cutUnmarked(refusal, allowed)
}

// reader reads one command's arguments, in as many ways as it takes.
type reader struct {
	call     *rounds.Call
	original *rounds.Command
	// command is a copy that is always ready, and that lists the sheets for an argument only once.
	command *rounds.Command
}

func newReader(c *rounds.Call, command *rounds.Command) *reader {
	copied := *command
	copied.Ready, copied.Args = nil, slices.Clone(command.Args)
	for i, arg := range command.Args {
		if arg.Among == nil {
			continue
		}
		var among []rounds.Record
		listed, remembering := false, *arg
		remembering.Among = func(*rounds.Call) []rounds.Record {
			if !listed {
				defer func(saw bool) { c.Secrets = saw }(c.Secrets)
				c.Secrets = c.Secrets && c.Unveiled // Only a name that is typed out may find a secret sheet.
				among, listed = arg.Among(c), true
			}
			return among
		}
		copied.Args[i] = &remembering
	}
	return &reader{call: c, original: command, command: &copied}
}

// among returns the sheets that an argument is limited to, or nil if it is not limited.
func (r *reader) among(arg *rounds.Arg) []rounds.Record {
	if arg.Among == nil {
		return nil
	}
	return arg.Among(r.call)
}

// bound is the values that some arguments have as they stand, or why they have none.
type bound struct {
	values *rounds.Call
	err    error
}

func (r *reader) bind(text string) bound {
	values := *r.call
	return bound{&values, values.Bind(r.command, text)}
}

// sheetsCalled returns what a name would stand for, as one argument on its own.
func (r *reader) sheetsCalled(arg *rounds.Arg, name string) (sheets []rounds.Record, ok bool) {
	values, alone := *r.call, *arg
	alone.After = ""
	command := &rounds.Command{Args: []*rounds.Arg{&alone}, Examples: r.command.Examples}
	err := values.Bind(command, `"`+name+`"`)
	return values.Sheets(&alone), err == nil
}
