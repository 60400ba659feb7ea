package rounds

import (
	"slices"

	"rollbot/parser"
)

// SheetsRule is the house rule that says what players may do with their sheets.
var SheetsRule = ChoiceSetting(Rule{
	Name: "sheets", Default: "open",
	Summary: "Whether players may edit their own sheets outside a fight (open), only a CM may (locked), or they may but fight only with those that a CM has approved since (approved).",
}, "open", "locked", "approved")

// NeedApproved refuses a player's character that the house rules keep from fighting.
func (t *Table) NeedApproved(r Record) error {
	if root := t.Root(r); root.Player != 0 && SheetsRule.In(t) == "approved" && !t.approved(root) {
		return Refusef("%s needs a CM's approval first: !approve %s", root.Name, Typed(root.Name))
	}
	return nil
}

// presumedApproved is a sheet that needs no approval until its player makes or edits it under that rule.
type presumedApproved interface {
	WaitsForApproval() bool
}

func (t *Table) approved(root *Sheet) bool {
	presumed, ok := t.Sheet(root.ID).(presumedApproved)
	return root.Approved || ok && !presumed.WaitsForApproval() && SheetsRule.In(t) == "approved"
}

// hpDice is the name of the field that keeps the dice which a sheet's health was rolled on.
const hpDice = "hp_dice"

// CommonFields returns those that a kind has without listing them, apart from the name.
func CommonFields(k *Kind) []*Field {
	fields := []*Field{
		textField(Field{Name: "about", Aliases: []string{"description", "desc"}, Summary: "Free text.", Strict: true, Optional: true}),
		{
			Name: "secret", Summary: "Players meet it nowhere, until it enters a fight.", Earned: true, Strict: true, Optional: true, Quiet: true,
			Options: []string{"no", "yes"},
			Unset:   func(r Record) bool { return !r.Head().Secret },
			Get:     func(_ *Table, r Record) string { return yesNo(r.Head().Secret) }, Set: setSecret,
			Export: func(t *Table, r Record) string {
				if sheet := r.Head(); sheet.Secret && (sheet.Holder == 0 || !t.Sheet(sheet.Holder).Head().Secret) {
					return "yes"
				}
				return ""
			},
		},
	}
	if k.Playable {
		fields = append(fields, &Field{
			Name: "approved", Summary: "Whether a CM has approved it since its player last edited it.", Optional: true, Quiet: true,
			Get:   func(t *Table, r Record) string { return yesNo(t.approved(t.Root(r))) },
			Unset: func(Record) bool { return true },
		})
	}
	if slices.ContainsFunc(k.Fields, func(f *Field) bool { return f.Name == "hp" }) {
		fields = append(fields, hpDiceField())
	}
	return fields
}

func hpDiceField() *Field {
	field := textField(Field{
		Name: hpDice, Summary: "Dice that !spawn rolls for the health of each copy. hp=2d8+2 in !new sets it.", Strict: true, Optional: true, Quiet: true,
	})
	setText := field.Set
	field.Set = func(t *Table, r Record, a parser.Assignment) error {
		if parser.Fold(a.Value) != None {
			expr, err := parser.ParseDice(a.Value, t.Macro)
			if err != nil {
				return err
			}
			a.Value = expr.String()
		}
		return setText(t, r, a)
	}
	return field
}
