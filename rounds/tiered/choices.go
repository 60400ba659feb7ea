package tiered

import "rollbot/rounds"

// Choices implements rounds.Chooser.
func (engine) Choices(t *rounds.Table, id rounds.ID) []string {
	ch := characterOf(t, id)
	fight := fights.Of(t, ch)
	var choices []string
	for _, a := range freeAvatars(fight, ch) {
		if orderOf(fight).Turn.Left == 0 {
			break
		}
		by, with := " by "+rounds.Typed(a.Name), ""
		if len(avatarsOf(t, ch)) == 1 {
			by = ""
		}
		if weapon := a.bestWeapon(t); weapon != nil {
			with = " with " + rounds.Typed(weapon.Name)
		}
		for _, target := range avatarsOfAll(t, fight.Enemies(ch)) {
			choices = append(choices, "attack "+rounds.Typed(target.Name)+with+by)
		}
		for _, it := range a.items(t) {
			if it.Reaction != "" && preparedBy(t, ch) == nil {
				choices = append(choices, "prepare "+rounds.Typed(it.Name)+by)
			}
			if it.consumable() {
				choices = append(choices, "use "+rounds.Typed(it.Name)+by)
			}
		}
	}
	return append(choices, "done")
}
