package tiered

import (
	"cmp"
	"errors"
	"fmt"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"slices"
	"strconv"
)

// An item that has been given a quantity is a stack. Like stacks that come together become one.

var countArg = &rounds.Arg{Name: "N", Form: rounds.Number, Optional: true}

func (it *item) count() int {
	return max(1, it.Quantity)
}

func (it *item) label() string {
	return labelOf(it.Name, it.count())
}

func labelOf(name string, count int) string {
	if count == 1 {
		return name
	}
	return fmt.Sprint(name, " ×", count)
}

// labels names some items, with those of one name counted together.
func labels(items []*item) []string {
	return lists.Map(lists.Group(items, func(it *item) string { return it.Name }), func(same []*item) string {
		return labelOf(same[0].Name, lists.Sum(same, (*item).count))
	})
}

func listItems(items []*item) string {
	return rounds.Some(labels(items), "and")
}

func quantityField() *rounds.Field {
	field := rounds.IntField(rounds.Field{
		Name: "quantity", Aliases: []string{"qty"}, Quiet: true, Strict: true, Optional: true,
		Summary: "How many there are. Worn or wielded, they count as one. At 0 the item is gone.",
	}, 0, rounds.MaxAmount, func(it *item) *int { return &it.Quantity })
	set := field.Set
	field.Unset = func(r rounds.Record) bool { return r.(*item).Quantity == 0 }
	field.Get = func(_ *rounds.Table, r rounds.Record) string {
		if it := r.(*item); !it.Destroyed {
			return strconv.Itoa(it.count())
		}
		return "0"
	}
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		it := r.(*item)
		if a.Sign != 0 {
			it.Quantity = it.count()
		}
		return set(t, r, a)
	}
	return field
}

// settleQuantity follows an edit.
func (it *item) settleQuantity(t *rounds.Table, edit rounds.Edit) error {
	if edit.Sets("uses") {
		it.Used = 0
	}
	switch {
	case !edit.Sets("quantity") || it.Quantity > 0:
	case edit.Made:
		return rounds.KeyError{Key: "quantity", Err: errors.New("a new item needs 1 or more")}
	default:
		it.destroy(t)
	}
	return nil
}

// usesLeft counts those of the whole stack.
func (it *item) usesLeft() int {
	return it.count()*it.Does.Uses - it.Used
}

// useOnce takes a use from the top of the stack.
func (it *item) useOnce() {
	if it.Used++; it.count() == 1 {
		it.Does.Uses, it.Used = it.Does.Uses-it.Used, 0
	} else if it.Used == it.Does.Uses {
		it.Quantity, it.Used = it.Quantity-1, 0
	}
}

// portion returns as much of an item as the command names. A part becomes a sheet, which must then be moved.
func (it *item) portion(c *rounds.Call) (*item, error) {
	switch wanted := c.Number(countArg); {
	case wanted == 0 || wanted == it.count():
		return it, nil
	case wanted > it.count():
		return nil, rounds.Refusef("%s's quantity is only %d. Name fewer.", it.Name, it.count())
	}
	made, err := c.Make(rounds.Blueprint{Kind: it.Kind, Name: it.Name, Holder: it.Holder, Unannounced: true})
	if err != nil {
		return nil, err
	}
	part, sheet := made.(*item), *made.Head()
	*part = *it
	part.Sheet, part.Used, part.Worn, part.Attuned, part.Wielded = sheet, 0, false, false, false
	for _, field := range c.Fields(c.KindOf(it)) { // Those that are stored apart, such as about.
		if value := field.Get(c.Table, it); field.Set != nil && !slices.Contains(ofPlace, field.Name) && value != field.Get(c.Table, part) {
			err = cmp.Or(err, field.Set(c.Table, part, parser.Assignment{Key: field.Name, Value: value}))
		}
	}
	part.Quantity, it.Quantity = c.Number(countArg), it.Quantity-c.Number(countArg)
	return part, err
}

// ofPlace are the fields in which like stacks may differ.
var ofPlace = []string{"quantity", "worn", "attuned", "wielded"}

// joinStack adds a stack that has just been moved to a like one in its new place, if there is any.
func (it *item) joinStack(t *rounds.Table) {
	if it.Quantity == 0 {
		return
	}
	fields := t.Fields(t.KindOf(it))
	for _, other := range rounds.Only[*item](t.Called(it.Name)) {
		differs := func(f *rounds.Field) bool {
			return !slices.Contains(ofPlace, f.Name) && f.Get(t, it) != f.Get(t, other)
		}
		isBeside := other != it && !other.Destroyed && other.Holder == it.Holder && other.FellIn == it.FellIn && other.awaitsApproval(t) == it.awaitsApproval(t)
		fits := other.Quantity > 0 && other.Quantity+it.Quantity <= rounds.MaxAmount && min(it.Used, other.Used) == 0
		if isBeside && fits && !slices.ContainsFunc(fields, differs) {
			other.Quantity, other.Used, other.Unseen = other.Quantity+it.Quantity, other.Used+it.Used, other.Unseen || it.Unseen
			it.destroy(t)
			_ = t.Delete(it) // An item holds nothing, and its kind refuses no deletion.
			return
		}
	}
}
