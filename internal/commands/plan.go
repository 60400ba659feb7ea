package commands

import (
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/phrasing"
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
	Games    Games
	// Quotas is nil where there are none.
	Quotas *people.Quotas

	// AfterProse is set for a command that ends a line of talk, and so must read whole.
	AfterProse bool

	// ThreadFight is the fight of the thread in which the line was typed, if it has one.
	ThreadFight int

	catalog *Catalog
	// namedFight is the number that the line gave, if any.
	namedFight int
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

// Games reaches the table's other games.
type Games interface {
	Switch(*rounds.Game) (*rounds.Table, error)
	EachGame(change func(*rounds.Table) error) error
}

// Context returns the context for the speaker of an action, whose game is open.
func (k *Catalog) Context(a *table.Action, site *table.Site, quotas *people.Quotas) *Context {
	a.Table.Private = a.Private
	return &Context{
		Call: &rounds.Call{Table: a.Table, CM: a.Room.IsCM(a.Room.User)},
		Site: site, Room: &a.Room, Settings: &a.Settings, Dice: &a.Dice, Macros: &a.Macros, Log: &a.Log, Notes: &a.Book, Games: a,
		Quotas: quotas, catalog: k, Reach: table.Inherited,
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

	// reworded is set if the command was worked out from other words, and flavour is what those said besides.
	reworded bool
	flavour  string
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
	i := slices.IndexFunc(r.Command.Uses, func(use Use) bool { return use.When == nil || use.When(c, r.Args) })
	return Plan{r, r.Command.Uses[i]}
}

// Carry authorizes a plan and runs it, or else what its line may have meant.
func (p Plan) Carry(c *Context) error {
	untouched := c.watch()
	err := p.authorize(c)
	if err == nil {
		err = p.execute(c, untouched)
	}
	if err == nil || !untouched() {
		return err
	}
	if meant, ok := p.instead(c); ok {
		c.Override, c.Focus = c.As != nil, 0
		return meant.Plan(c).Carry(c)
	}
	return err
}

// watch returns a report of whether nothing has been said, done or rolled since.
func (c *Context) watch() func() bool {
	events, said, draws := len(c.SpokenEvents()), len(c.Spoken()), len(c.Dice.Draws)
	return func() bool {
		return len(c.SpokenEvents()) == events && len(c.Spoken()) == said && len(c.Dice.Draws) == draws
	}
}

// authorize is the one place where a command's rights are applied.
func (p Plan) authorize(c *Context) error {
	switch {
	case p.Refusal != nil:
		return p.Refusal
	case p.needPlace(c) != nil:
		return p.needPlace(c)
	case p.Right != nil:
		return p.Right(c, p.Command)
	}
	return nil
}

// execute reads the arguments of an authorized plan as typed, and runs it. If that
// is refused, it reads them again as people put them.
func (p Plan) execute(c *Context, untouched func() bool) error {
	c.UndoLabel = c.Who() + "'s " + p.Command.Name
	if c.As != nil {
		c.UndoLabel += " for " + c.As.Head().Name
	}
	// A CM can name a secret sheet in any command, but a game's rules meet none.
	c.Secrets, c.Unveiled = c.CM, c.CM && c.Private && p.Reach == table.Lookup
	defer func() { c.Secrets, c.Unveiled = false, false }()
	args, err := p.focus(c)
	if err != nil {
		return err
	}
	c.Flavour = p.flavour
	if p.isTaunt(c, args) {
		args, c.Flavour = "", strings.TrimLeft(args, "-–— ")
	} else if p.takesNewName() {
		args, c.Flavour = phrasing.CutFromName(args)
	}
	if p.Command.Respell != nil {
		args = p.Command.Respell(c, args)
	}
	err = c.Bind(p.Command.syntax, args)
	if err == nil && !p.reworded {
		// Only a game's handler is sure to have changed nothing when it refuses.
		if err = p.run(c); err == nil || !p.Command.isGames || !untouched() {
			return err
		}
		c.Secrets, c.Unveiled = c.CM, c.CM && c.Private && p.Reach == table.Lookup
	}
	flavour, err := c.Rebind(p.Command.syntax, err, p.licence(c))
	if err != nil {
		return err
	}
	c.Flavour = strings.TrimSpace(flavour + " " + c.Flavour)
	return p.run(c)
}

// takesNewName reports whether any words after the command would be read as a name.
func (p Plan) takesNewName() bool {
	return p.flavour == "" && (p.Command.isGames || p.Command.Name == "new") &&
		slices.ContainsFunc(p.Command.Args, func(arg *rounds.Arg) bool { return arg.Form == rounds.Phrase })
}

func (p Plan) licence(c *Context) phrasing.Licence {
	switch {
	case !p.Command.isGames || p.Command.syntax.CMOnly:
		return phrasing.None
	case c.AfterProse:
		return phrasing.Marked
	}
	return phrasing.Unmarked
}

func (p Plan) run(c *Context) error {
	c.Unveiled = c.CM && p.Reach == table.Lookup && (c.Private || c.NamesSecret())
	c.Secrets = c.Unveiled || c.CM && p.Command.EditsSheets && p.Reach != table.Lookup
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
