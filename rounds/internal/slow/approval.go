package slow

import "rollbot/rounds"

// Approval is part of a player's sheet in a slow game. Such a sheet counts as approved until its
// player makes or edits it under that rule, so that turning the rule on halts no campaign.
type Approval struct {
	Waiting bool `json:"waiting,omitempty"`
}

// WaitsForApproval is how rounds tells such a sheet.
func (a *Approval) WaitsForApproval() bool {
	return a.Waiting
}

// SettleApproval must be called by the Settle of the sheet's kind.
func (a *Approval) SettleApproval(t *rounds.Table, sheet *rounds.Sheet, edit rounds.Edit) {
	if edit.Sets("approved") {
		a.Waiting = !sheet.Approved && (a.Waiting || rounds.SheetsRule.In(t) == "approved")
	}
}
