package commands

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"rollbot/rounds"
)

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
