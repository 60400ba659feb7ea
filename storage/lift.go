package storage

import "slices"

// Latest finds the last step that can be undone and is of a fight. above counts those that came after it.
func (h *History) Latest(fight int) (above int, found bool) {
	for index := h.next; index > h.oldest; index-- {
		if step, _ := h.read(index - 1); step.Fight == fight {
			return int(h.next - index), true
		}
	}
	return 0, false
}

// Lift makes a step the latest, so that Undo takes it back before those above it.
// If one of those changed a record that it changed, Lift returns that step
// instead, and does nothing. Records that the step gives up are left as they are.
func (h *History) Lift(above int, givesUp func(key string) bool) (obstacle Step, lifted bool) {
	if above == 0 {
		return Step{}, true
	}
	from := h.next - 1 - uint64(above)
	step, fields := h.read(from)
	value, keys := step.encode(), map[string]bool{}
	for key, old := range records(fields) {
		if !givesUp(key) {
			value, keys[key] = appendField(appendField(value, []byte(key)), old), true
		}
	}
	for index := from + 1; index < h.next; index++ {
		later, fields := h.read(index)
		for key := range records(fields) {
			if keys[key] {
				return later, false
			}
		}
	}
	for index := from; index < h.next-1; index++ {
		h.steps.overwrite(stepKey(index), slices.Clone(h.steps.Get(stepKey(index+1))))
	}
	h.steps.overwrite(stepKey(h.next-1), value)
	return Step{}, true
}
