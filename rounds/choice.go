package rounds

// Chooser is an Engine that can spell out what people may do, so that a page can
// show it as buttons and a prompt can complete it. Neither method changes anything.
type Chooser interface {
	// Ask returns the question that a fighter in View.Awaited must answer.
	Ask(t *Table, fighter ID) Question
	// Offers returns what the speaker may do unasked, such as join a fight. others
	// are what names each of the other people at the table in a command.
	Offers(c *Call, others []string) []Question
}

// Question is a set of choices that belong together.
type Question struct {
	// Key stays the same for as long as the question stands, whatever others do
	// meanwhile. It differs once the question is answered, or is asked anew.
	Key string
	// Text puts the question in a few words.
	Text    string
	Choices []Choice
}

// Choice is one answer to a Question.
type Choice struct {
	// Command has no prefix, and can be given as it stands by the fighter's player.
	Command string
	// Verb and With name the choice, as "Attack" and "Blast" do. Choices that share
	// both differ only in their Target.
	Verb, With string
	// Target is whom it is aimed at. It has no ID if that is no one sheet, as with "all".
	Target Ref
	// Hint gives what holds for any target, such as the cost. Odds are against this one.
	Hint, Odds string
	// Blank, if set, names what must be typed after Command, such as "AP".
	Blank string
	// Final is set if it gives a fight up, so that a page asks before it is taken.
	Final bool
}

// Presenter is an Engine that has more to show on a page than its View.
type Presenter interface {
	// Present goes with View: it tells of the same fight, and changes nothing.
	Present(*Table) Display
}

// Display is what a page shows besides a View. The room may know all of it but
// the numbers of hidden gauges.
type Display struct {
	// Phase is the View's, as a reader would say it.
	Phase string
	// Current is the index in View.Order of the place that is being played, or -1.
	Current int
	// Cast are the characters that View.Members leaves out, since they are in no fight.
	Cast []Member
	// Gear holds what members and the cast have with them, a line for each kind.
	Gear map[ID][]string
	// Lists are of whatever else there is, such as loot on the ground.
	Lists []Listing
}

// Listing is a list with a title.
type Listing struct {
	Title string
	Items []string
}
