package system

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// typing is how a system's moves and answers are typed.
type typing struct {
	// commandOf holds what a prompt gives for each: its name, or "use" and its name.
	commandOf map[*rulebook.Move]string
	// moveCommands are those that make a move.
	moveCommands []*rounds.Command
	targetArg    *rounds.Arg
}

var (
	amountArg = &rounds.Arg{Name: "AMOUNT", Form: rounds.Amount, Optional: true}
	switchArg = &rounds.Arg{Name: "on|off", Form: rounds.Word}
)

// moveWord is a word for a move, in the form in which a command looks names up.
type moveWord struct {
	rounds.Sheet
	move *rulebook.Move
}

func (r *rules) commands(general []*rounds.Command) []*rounds.Command {
	r.targetArg = r.fights.FighterArg(rounds.Arg{Name: "TARGET", Optional: true, Implied: r.soleEnemy})
	use := r.useCommand()
	own := slices.Concat(
		[]*rounds.Command{use, {
			Name: "pass", Aliases: []string{"end turn"}, Summary: "Ends your turn.", Examples: []string{"pass"},
			Ready: r.fights.With(r.needPass), Run: r.fights.With(r.pass),
		}, {
			Name: "auto", Args: []*rounds.Arg{switchArg}, Tool: true, Examples: []string{"auto on", "auto off"},
			Summary: "Has your character choose its moves and answers by a die, as an NPC does.",
			Ready:   func(c *rounds.Call) error { _, err := r.ownFighter(c); return err }, Run: r.setAuto,
		}, r.fights.RematchCommand(), r.fights.DeclineCommand(nil)},
		lists.Filter(r.fights.Commands(), func(c *rounds.Command) bool { return c.Name != "recover" }))
	taken := lists.FlatMap(slices.Concat(own, general), func(c *rounds.Command) []string { return append([]string{c.Name}, c.Aliases...) })
	// A command has two words at most.
	isFree := func(word string) bool { return strings.Count(word, " ") < 2 && !slices.Contains(taken, word) }

	r.commandOf = map[*rulebook.Move]string{}
	for _, m := range slices.Concat(r.Book.Moves, r.Answers) {
		r.commandOf[m] = "use " + rounds.Typed(m.Name)
		if words := lists.Filter(lists.Map(m.Words(), parser.Fold), isFree); words != nil {
			r.moveCommands = append(r.moveCommands, r.moveCommand(m, words))
		}
		if isFree(parser.Fold(m.Name)) {
			r.commandOf[m] = parser.Fold(m.Name)
		}
	}
	all := slices.Concat(r.moveCommands, own)
	r.moveCommands = append(r.moveCommands, use)
	return all
}

func (r *rules) moveCommand(m *rulebook.Move, words []string) *rounds.Command {
	command := &rounds.Command{
		Name: words[0], Args: []*rounds.Arg{r.targetArg}, Summary: r.explain(m, true), Examples: []string{words[0]},
		Ready: r.fights.With(r.needMover), Run: func(c *rounds.Call) error { return r.use(c, m) },
	}
	if len(words) > 1 {
		command.Aliases = words[1:]
	}
	if m.Amounts {
		command.Args, command.Examples = append(command.Args, amountArg), []string{words[0] + " Bob 2d6"}
	}
	return command
}

func (r *rules) useCommand() *rounds.Command {
	var words []rounds.Record
	for _, m := range slices.Concat(r.Book.Moves, r.Answers) {
		for _, word := range m.Words() {
			words = append(words, &moveWord{rounds.Sheet{Name: word}, m})
		}
	}
	moveArg := &rounds.Arg{Name: "MOVE", Noun: "move", Among: func(*rounds.Call) []rounds.Record { return slices.Clone(words) }}
	args := []*rounds.Arg{moveArg, r.targetArg}
	if slices.ContainsFunc(r.Book.Moves, func(m *rulebook.Move) bool { return m.Amounts }) {
		args = append(args, amountArg)
	}
	return &rounds.Command{
		Name: "use", Args: args, Summary: "Makes any move, or gives any answer.", Examples: []string{"use " + rounds.Typed(r.Book.Moves[0].Name)},
		Ready: r.fights.With(r.needMover),
		Run:   func(c *rounds.Call) error { return r.use(c, rounds.Given[*moveWord](c, moveArg).move) },
	}
}

// mover returns whom a move is for. In together, that may be one who has chosen already.
func (r *rules) mover(c *rounds.Call, f *arena.Fight) (*fighter, error) {
	if awaited := f.Answering(c); awaited != nil {
		return awaited.(*fighter), nil
	}
	actor, err := f.Fighting(c)
	if err != nil {
		return nil, err
	}
	if _, chosen := r.at(f).choiceOf(actor.Head().ID); chosen {
		return actor.(*fighter), nil
	}
	if c.As == nil {
		return nil, f.NotNow("It is not your move.")
	}
	return nil, f.NotNow("It is not " + actor.Head().Name + "'s move.")
}

// needMover comes before the move is read, so that its refusal is the same for any.
func (r *rules) needMover(c *rounds.Call, f *arena.Fight) error {
	mover, err := r.mover(c, f)
	if err != nil || !r.IsSecret() || c.Private {
		return err
	}
	if rival := lists.First(r.at(f).undecided(), func(other *fighter) bool { return other != mover }); rival != nil {
		return rounds.Refusef("Moves are secret, and %s has yet to choose. Send me yours in a private message; that one does not count.", rival)
	}
	return nil
}

func (r *rules) soleEnemy(c *rounds.Call) rounds.Record {
	f := r.fights.For(c)
	if mover, err := r.mover(c, f); err == nil && len(f.Enemies(mover)) == 1 {
		return f.Enemies(mover)[0]
	}
	return nil
}

func (r *rules) use(c *rounds.Call, m *rulebook.Move) error {
	p := r.at(r.fights.For(c))
	mover, _ := r.mover(c, p.Fight) // The command is Ready.
	if p.Run != nil || m.Target == "" {
		return p.answer(c, m)
	}
	if obstacle := p.moveScope(mover, m).obstacle(m); obstacle != nil {
		return refusal(m, obstacle())
	}
	target, err := p.aim(mover, m, rounds.Given[*fighter](c, r.targetArg))
	if err != nil {
		return err
	}
	roll, amount, err := rollAmount(c, mover, m, r.commandOf[m])
	if err != nil {
		return err
	}
	p.story = story{}
	defer p.flush()
	if r.Together {
		p.takeChoice(c, mover, m)
		return nil
	}
	if p.makeMove(mover, slices.Index(r.Book.Moves, m), target, amount); strings.Contains(roll.Dice, "d") {
		p.noteRoll(mover, roll)
		p.tellf(mover, "%s rolls %s: %s.", mover, roll.Dice, roll)
	}
	if !c.Budget.Spent() {
		c.Budget.Finalize()
		p.resume()
	}
	return nil
}

func (p *play) takeChoice(c *rounds.Call, mover *fighter, m *rulebook.Move) {
	_, isChange := p.choiceOf(mover.ID)
	p.choose(mover.ID, slices.Index(p.Book.Moves, m))
	if p.undecided() == nil {
		return
	}
	if p.IsSecret() {
		c.Tellf(rounds.ToSpeaker, "%s will use %s. You may change that until your rival has chosen.", mover, m.Name)
	}
	if !isChange {
		c.Narrate(rounds.Event{Kind: chose, Actor: mover.Ref()}, "%s has chosen.", mover)
	} else if !p.IsSecret() {
		c.Sayf("%s has chosen already.", mover)
	}
}

const chose rounds.EventKind = "chose"

func (p *play) answer(c *rounds.Call, m *rulebook.Move) error {
	at := slices.Index(p.Answers, m)
	if p.Run == nil || !slices.Contains(p.offeredAnswers(), at) {
		return p.NotNow(m.Name + " is not asked for.")
	}
	if obstacle := p.answerScope().obstacle(m); obstacle != nil {
		return refusal(m, obstacle())
	}
	named := rounds.Given[*fighter](c, p.targetArg)
	if c.Has(amountArg) || named != nil && named.ID != p.Run.Me && !slices.Contains(p.Run.Targets[:min(1, len(p.Run.Targets))], named.ID) {
		return rounds.Refusef("%s takes no target and no amount. Type just %s", m.Name, speech.Command(p.commandOf[m]))
	}
	p.Run.Chosen = at + 1
	return nil
}

// targets returns those whom a move may name, the usual one first.
func (p *play) targets(c *fighter, m *rulebook.Move) []*fighter {
	switch m.Target {
	case rulebook.Enemy, rulebook.Enemies:
		return fightersOf(p.Enemies(c))
	case rulebook.Self:
		return []*fighter{c}
	}
	return lists.Distinct(append([]*fighter{c}, fightersOf(p.Allies(c))...))
}

func (p *play) aim(c *fighter, m *rulebook.Move, named *fighter) (*fighter, error) {
	targets := p.targets(c, m)
	switch {
	case named != nil && !slices.Contains(targets, named):
		return nil, rounds.Refusef("%s cannot be used on %s. It is for %s.", m.Name, named.Name, rounds.Named(targets, "or"))
	case named == nil && m.Target == rulebook.Enemy && len(targets) > 1:
		return nil, rounds.Refusef("Say at whom: %s. Type %s TARGET", rounds.Named(targets, "or"), speech.Command(p.commandOf[m]))
	}
	return cmp.Or(named, targets[0]), nil
}

func rollAmount(c *rounds.Call, by *fighter, m *rulebook.Move, command string) (roll rounds.Roll, amount formula.Number, err error) {
	switch {
	case m.Amounts && !c.Has(amountArg):
		return roll, 0, rounds.Refusef("Say how much, as a number or dice: %s 2d6", speech.Command(command))
	case !m.Amounts && c.Has(amountArg):
		return roll, 0, rounds.Refusef("I did not expect %s. %s takes no amount.", parser.Quote(c.Text(amountArg)), m.Name)
	case !m.Amounts:
		return roll, 0, nil
	}
	if amount, notNumber := formula.ParseNumber(c.Text(amountArg)); notNumber == nil {
		return roll, max(0, amount), nil
	}
	expr, err := parser.ParseDice(c.Text(amountArg), c.Macro)
	if err == nil && expr.Dice() > formula.MaxDice {
		err = rounds.Refusef("An amount has at most %d dice.", formula.MaxDice)
	}
	if err == nil {
		roll = c.Roll(by, rulebook.Amount, expr)
	}
	return roll, formula.Whole(max(0, roll.Total)), err
}

func (r *rules) needPass(c *rounds.Call, f *arena.Fight) error {
	_, err := r.mover(c, f)
	switch {
	case err != nil:
		return err
	case r.Together:
		return f.NotNow("Both move at once here, so nobody passes.")
	case battleOf(f).Run != nil:
		return f.NotNow("An answer is needed.")
	}
	return nil
}

func (r *rules) pass(c *rounds.Call, f *arena.Fight) error {
	p := r.at(f)
	c.Narrate(rounds.Event{Kind: passed, Actor: f.Sheet(p.Turn).Head().Ref()}, "%s passes.", f.Sheet(p.Turn).Head())
	p.endTurn()
	return nil
}

const passed rounds.EventKind = "passed"

// ownFighter returns the speaker's in the fight, or else their character.
func (r *rules) ownFighter(c *rounds.Call) (*fighter, error) {
	if entered, notEntered := r.fights.For(c).Actor(c); notEntered == nil {
		return entered.(*fighter), nil
	}
	if own, ok := c.Character().(*fighter); ok {
		return own, nil
	}
	return nil, arena.ErrNoCharacter
}

func (r *rules) setAuto(c *rounds.Call) error {
	own, _ := r.ownFighter(c) // The command is Ready.
	if _, err := c.Assign(own, []parser.Assignment{{Key: "auto", Value: c.Text(switchArg)}}); err != nil {
		return err
	}
	c.Sayf("%s's auto is %s.", own, onOff(own.Auto))
	return nil
}

// AwaitsRoll implements rounds.RollAwaiter.
func (e engine) AwaitsRoll(c *rounds.Call, roll parser.Roll) bool {
	return roll.Bare && e.For(c).Answering(c) != nil
}

// ClaimRoll takes a bare roll for the one move that is allowed.
func (e engine) ClaimRoll(c *rounds.Call, roll parser.Roll) (bool, error) {
	if !e.AwaitsRoll(c, roll) {
		return false, nil
	}
	p := e.rules.at(e.For(c))
	if err := e.rules.needMover(c, p.Fight); err != nil {
		return true, err
	}
	mover := p.Answering(c).(*fighter)
	if allowed := p.allowedMoves(mover); p.Run == nil && len(allowed) == 1 {
		m := p.Book.Moves[allowed[0]]
		if _, needsTarget := p.aim(mover, m, nil); needsTarget == nil && !m.Amounts {
			return true, e.rules.use(c, m)
		}
	}
	return true, p.NotNow("Say which move.")
}
