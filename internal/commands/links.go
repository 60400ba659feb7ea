package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	seatVerbArg = &rounds.Arg{Name: "off|list|grant|refuse", Form: rounds.Word, Optional: true}
	seatNickArg = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
	offArg      = &rounds.Arg{Name: "off", Form: rounds.Keyword, Optional: true}
)

var seatCommands = []*Command{{
	Name: "seat", Args: []*rounds.Arg{seatVerbArg, seatNickArg}, RefusedInAs: true, Scope: Personal,
	Summary: "Sends you a private link with which to play from a browser. With off, it ends your seats; a CM may name another's. " +
		"A CM grants or refuses a guest's request to have their seat back, by its code.",
	Examples: []string{"seat off Dee", "seat off", "seat grant 4821", "seat list", "seat"}, Controls: noControls,
	Uses: []Use{
		{When: startsWith("grant", "refuse"), Right: onlyCMMay("answer a request for a seat"), Reach: table.Arrangement, Run: answerClaim},
		{When: endsAnothersSeats, Right: onlyCMMay("end another's seats"), Reach: table.Arrangement, Run: endSeats},
		{When: startsWith("off"), Reach: table.Arrangement, Paced: true, Run: endSeats},
		{When: withArgs, Reach: table.Lookup, Run: listSeats},
		{Reach: table.Arrangement, Paced: true, Run: giveSeatLink},
	},
}, {
	Name: "invite", Args: []*rounds.Arg{offArg}, RefusedInAs: true, Scope: Personal,
	Summary:  "Sends you a link with which guests choose a name, and play from a browser. With off, it voids those given so far.",
	Examples: []string{"invite off", "invite"}, Controls: noControls,
	Uses: []Use{{Right: onlyCM, Reach: table.Arrangement, Run: invite}},
}}

func endsAnothersSeats(c *Context, args string) bool {
	_, nick, _ := strings.Cut(args, " ")
	if !startsWith("off")(c, args) || nick == "" {
		return false
	}
	named, _ := c.Room.Member(nick)
	return c.Room.Known(named) != c.Speaker
}

func needSeats(c *Context) error {
	switch {
	case c.Site.WebURL == "":
		return rounds.Refusal(speech.Own(c.Room.Capabilities.NoBoard))
	case !c.Settings.IsOn(people.SeatsRule):
		return rounds.Refusef("Nobody plays from a browser at this table. A CM allows it with !rule seats on")
	case c.Room.RoomOnly():
		return rounds.Refusef("A private link cannot pass through a relay. Ask a CM for an invitation.")
	}
	c.Log.Link(journal.Page{Kind: journal.BoardPage}) // A seat's page links to the recaps, which needs the table's key.
	return nil
}

// sendLink keeps a link from the room, and tells one who asked there where to look.
func sendLink(c *Context, kind people.PassKind, token people.Token, sentence string) {
	pointToPrivate(c, "a link")
	c.Tellf(rounds.ToSpeaker, "%s %s", sentence, speech.Link(c.Site.WebURL+"/"+token.Path(kind)))
}

func giveSeatLink(c *Context) error {
	if err := needSeats(c); err != nil {
		return err
	}
	link, passes := people.Pass{Kind: people.SeatLink, Person: c.Speaker, Identity: c.Room.User.Identity}, c.Room.Passes
	if c.Room.ID.Hosted() && c.Speaker == c.Room.Host() {
		passes = passes.Host()
	}
	for _, seat := range c.Room.Seats() {
		if seat.Person == c.Speaker && people.AtSeat(c.Room.User) {
			link.Identity, link.Guest, link.Granted = seat.Identity, seat.Guest, c.Room.SeatGranted
		}
	}
	sendLink(c, people.SeatLink, passes.Issue(link, people.LinkLife),
		fmt.Sprintf("Whoever opens this plays as you in %s. It works once, within %.0f minutes:", c.Log.RoomName(), people.LinkLife.Minutes()))
	return nil
}

func invite(c *Context) error {
	if c.Has(offArg) {
		if !endInvitations(c) {
			return rounds.Refusef("No invitation is open. !seat off NICK ends a guest's seat.")
		}
		c.Sayf("%s voids the invitations. Guests who have a seat keep it.", speech.Name(c.Who()))
		return nil
	}
	if err := needSeats(c); err != nil {
		return err
	}
	invitation := people.Pass{Kind: people.Invitation, Person: c.Speaker, Identity: c.Room.User.Identity}
	sendLink(c, people.Invitation, c.Room.Passes.Invite(c.Log.Index().LinkKey(), invitation),
		fmt.Sprintf("Send this to your players. Anyone who has it can join %s, for %.0f days:", c.Log.RoomName(), people.InvitationLife.Hours()/24))
	return nil
}

func endAllPasses(c *Context) {
	if c.Room.Passes.End(func(people.Pass) bool { return true }) != nil {
		c.Sayf("Every seat and invitation has ended.")
	}
}

func endInvitations(c *Context) bool {
	return c.Room.Passes.End(func(pass people.Pass) bool { return pass.Kind == people.Invitation }) != nil
}

func endSeats(c *Context) error {
	person := c.Speaker
	if c.Has(seatNickArg) {
		user, ok := c.Room.Member(c.Text(seatNickArg))
		if !ok {
			nobody := rounds.Refusef("Nobody called %s has a seat here. !seat list shows who has.", parser.Quote(c.Text(seatNickArg)))
			return cmp.Or(c.Room.CheckUnshared(c.Text(seatNickArg)), nobody)
		}
		person = c.Room.Known(user)
	}
	nick, say := c.Nick(person), c.Reserve()
	switch {
	case unseat(c, person):
		say("%s no longer has a seat in a browser.", speech.Name(nick))
		return nil
	case c.Room.ID.Hosted() && person == c.Room.Host():
		return rounds.Refusef("%s is the host, whose seat is not a table's to end. The host can sign out on the list of tables.", nick)
	}
	return rounds.Refusef("%s has no seat here. !seat list shows who has.", cmp.Or(nick, c.Text(seatNickArg)))
}

// unseat ends a person's passes, and reports whether they had any. A guest who is
// put out could come back under another name, so the invitations end too.
func unseat(c *Context, person rounds.PersonID) bool {
	ended := c.Room.Passes.End(func(pass people.Pass) bool {
		return pass.Person == person && (pass.Kind != people.Invitation || person != c.Speaker)
	})
	wasGuest := slices.ContainsFunc(ended, func(pass people.Pass) bool { return pass.Guest })
	if wasGuest && person != c.Speaker && endInvitations(c) {
		c.Sayf("The invitations are void too. !invite makes a new one.")
	}
	return ended != nil
}

func listSeats(c *Context) error {
	if _, err := parser.Choice(c.Text(seatVerbArg), "list", "off"); err != nil {
		return rounds.Refusef("%s A seat is only for whoever asks, with a bare !seat", rounds.Spoken(err))
	}
	c.sayList("With a seat in a browser", people.Nicks(c.Room.Seated()), ", ",
		"Nobody has a seat. !seat sends you a link with which to play from a browser.")
	return nil
}

// SitDown returns the request to tell the room that the speaker has taken a seat.
func SitDown(game *rounds.Game) Request {
	return internalRequest(game, "seat", Sheets, Use{Reach: table.Arrangement, Run: func(c *Context) error {
		c.Sayf("%s sits down, in a browser.", speech.Name(c.Who()))
		return nil
	}})
}

func answerClaim(c *Context) error {
	grants := parser.Fold(c.Text(seatVerbArg)) == "grant"
	claim, err := c.Room.Passes.Answer(c.Text(seatNickArg), grants)
	switch {
	case err != nil:
		return err
	case grants:
		c.Sayf("%s gives %s a seat in another browser.", speech.Name(c.Who()), speech.Name(c.Nick(claim.Person)))
	default:
		c.Sayf("%s refuses the request for %s's seat.", speech.Name(c.Who()), speech.Name(c.Nick(claim.Person)))
	}
	return nil
}
