package commands

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/reading"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// Context is what a command is given, besides its call.
type Context struct {
	*rounds.Call
	Site     *table.Site
	Room     *people.Room
	Settings *table.Settings
	Dice     *table.Dice
	Macros   *table.Macros
	Log      *table.Log
	Notes    *notes.Book
	Action   *table.Action
	// Quotas is nil where there are none.
	Quotas *people.Quotas

	// AfterProse is set for a command that ends a line of talk, and so must read whole.
	AfterProse bool

	// ThreadFight is the fight of the thread in which the line was typed, if it has one.
	ThreadFight int

	catalog *Catalog
	// namedFight is the number that the line gave, if any.
	namedFight int
	// asksOfTourney is set if //get is for the tournament.
	asksOfTourney bool
	// movesInSecret is set for a secret move that the room has not seen.
	movesInSecret bool
	// shownInRefusal is the look that a refused //approve has given.
	shownInRefusal *look
	// Reach and UndoLabel are those of what has been run.
	Reach     table.Reach
	UndoLabel string
	// Flavour is the role-play that followed its arguments.
	Flavour string
}

func (c *Context) engine() contract.Engine {
	return contract.Of(c.Game)
}

func (c *Context) traits() *contract.Traits {
	return contract.TraitsOf(c.Game)
}

// Context returns the context for the speaker of an action, whose game is open.
func (k *Catalog) Context(a *table.Action) *Context {
	site, quotas := a.Shared()
	a.Table.Private = a.Private
	return &Context{
		Call: &rounds.Call{Table: a.Table, CM: a.Room.IsCM(a.Room.User)},
		Room: &a.Room, Settings: &a.Settings, Dice: &a.Dice, Macros: &a.Macros, Log: &a.Log, Notes: &a.Book,
		Action: a, Site: site, Quotas: quotas, catalog: k, Reach: table.Inherited,
	}
}

// Request is a command for a game, or the refusal to give instead.
type Request struct {
	Game    *rounds.Game
	Command *Command
	Args    string
	Refusal error
	// Body is the line without its prefix and its game, if it was typed.
	Body string

	// rewritten is set if the command was worked out from a looser line, and flavour is what that said besides.
	rewritten bool
	flavour   string
	// namesKindFirst is set for "power Bolt", which in a fight is a use of it.
	namesKindFirst bool
	// question is the sentence that it answers, if any.
	question string
}

// Plan is a request, with the use that it makes of its command.
type Plan struct {
	Request
	Use
}

// Plan finds what a request would do, without doing any of it.
func (r Request) Plan(c *Context) Plan {
	if r.Command == nil {
		return Plan{r, Use{Reach: table.Lookup}}
	}
	use, _ := lists.Find(r.Command.Uses, func(use Use) bool { return use.When == nil || use.When(c, r.Args) })
	return Plan{r, use}
}

// Execute authorizes a plan and runs it, or else what its line may have meant.
// Each reading starts from records that no earlier one has changed.
func (p Plan) Execute(c *Context) error {
	if p.Command == nil || !p.Command.belongsToGame {
		return p.readAndRun(c)
	}
	tried := c.attempt(func() error { return p.readAndRun(c) })
	if tried.TakenBack {
		if meant, ok := p.instead(c); ok {
			c.Override, c.Focus = c.As != nil, 0
			return meant.Plan(c).Execute(c)
		}
	}
	return tried.Err
}

// attempt runs a handler, and takes back what it changed if it refuses.
func (c *Context) attempt(handler func() error) table.Attempted {
	tried := c.Action.Attempt(handler)
	switch {
	case tried.Reloaded && c.As != nil:
		c.As = c.Sheet(c.As.Head().ID)
	case tried.Reloaded:
		c.Game.Heard(c.Call) // The reload has dropped this too.
	}
	return tried
}

// authorize is the one place where a command's rights are applied.
func (p Plan) authorize(c *Context) error {
	if err := p.needPlace(c); err != nil || p.Right == nil {
		return err
	}
	return p.Right(c, p.Command)
}

// readAndRun reads a plan's arguments as typed, and runs it. If that is refused,
// it reads them again as people put them.
func (p Plan) readAndRun(c *Context) error {
	if p.Refusal != nil {
		return p.Refusal
	}
	if err := p.authorize(c); err != nil {
		return err
	}
	c.UndoLabel = c.Who() + "'s " + p.Command.Name
	if c.As != nil {
		c.UndoLabel += " for " + c.As.Head().Name
	}
	p.showSecretsToCM(c)
	defer func() { c.Secrets, c.Unveiled = false, false }()
	args, err := p.arguments(c)
	if err != nil {
		return err
	}
	refusal := c.Bind(p.Command.syntax, args)
	switch {
	case refusal != nil || p.rewritten:
	case !p.Command.belongsToGame:
		return p.run(c)
	default:
		tried := c.attempt(func() error { return p.run(c) })
		if !tried.TakenBack {
			return tried.Err
		}
		refusal = tried.Err
		p.showSecretsToCM(c)
	}
	meant, err := reading.Arguments(c.Call, p.Command.syntax, refusal, p.rolePlay(c))
	if err == nil {
		err = c.Bind(p.Command.syntax, meant.Text)
	}
	if err != nil {
		return err
	}
	c.Flavour = strings.TrimSpace(meant.Flavour + " " + c.Flavour)
	return p.run(c)
}

// showSecretsToCM lets a CM name a secret sheet in any command, although the game's own code never finds one.
func (p Plan) showSecretsToCM(c *Context) {
	c.Secrets, c.Unveiled = c.CM, c.CM && c.Private && p.Reach == table.Lookup
}

// arguments returns a plan's own without a fight's number, and without role-play that would be read as a name.
func (p Plan) arguments(c *Context) (string, error) {
	args, err := p.focus(c)
	c.Flavour = p.flavour
	if err != nil {
		return "", err
	}
	if p.flavour == "" && (p.Command.belongsToGame || p.Command.Name == "new") {
		cut := reading.BeforeNewName(c.Call, p.Command.syntax, args)
		args, c.Flavour = cut.Text, cut.Flavour
	}
	if p.question != "" && p.Command.Args != nil {
		args = subjectOf(c, p.question)
	}
	if p.Command.RewriteArgs != nil {
		args = p.Command.RewriteArgs(c, args)
	}
	return args, nil
}

func (p Plan) rolePlay(c *Context) reading.RolePlay {
	switch {
	case !p.Command.belongsToGame || p.Command.syntax.CMOnly:
		return reading.NoRolePlay
	case c.AfterProse:
		return reading.Marked
	}
	return reading.Unmarked
}

func (p Plan) run(c *Context) error {
	c.Unveiled = c.CM && p.Reach == table.Lookup && (c.Private || c.NamesSecret())
	c.Secrets = c.Unveiled || c.CM && p.Command.Scope == Sheets && p.Reach != table.Lookup
	if c.CM && p.Reach == table.Lookup {
		for _, arg := range p.Command.Args {
			for _, named := range c.Sheets(arg) {
				noteLook(c, named)
			}
		}
	}
	if err := p.Run(c); err != nil {
		return err
	}
	c.Reach = min(c.Reach, p.Reach)
	if c.Reach != table.Lookup {
		c.Room.MarkPlaying(c.Speaker)
		forgetRefusedNPC(c)
	}
	return nil
}

var numberedFight = regexp.MustCompile(`(?i)(?:^|[ ,]+)(?:(?:in|to|for) )?(fight ?#?(\d{1,9}))(?:$|[ ,]+)`)

// focus puts the command on the fight that its arguments name by number, if they
// do, and returns them without that.
func (p Plan) focus(c *Context) (string, error) {
	if !p.Command.TakesFight || !c.traits().HasTurns {
		return p.Args, nil
	}
	c.Focus = cmp.Or(c.namedFight, c.ThreadFight)
	at := numberedFight.FindStringSubmatchIndex(p.Args)
	if at == nil || c.IsName(p.Args[at[2]:at[3]]) {
		return p.Args, nil
	}
	number, _ := strconv.Atoi(p.Args[at[4]:at[5]]) // It is all digits, and few.
	if number < 1 || number > c.Settings.Fights {
		return "", rounds.Refusef("There has been no fight %d. !status shows those that are open.", number)
	}
	c.Focus, c.namedFight = number, number
	between := " "
	if len(p.Command.Args) > 0 && p.Command.Args[0].Or == "fight" {
		between = " fight "
	}
	return strings.TrimSpace(p.Args[:at[0]] + between + p.Args[at[1]:]), nil
}
