package phrasing

// NoOption is the refusal of a value that must be one of a few. A page makes a menu of them.
type NoOption struct {
	Cause   error
	Options []string
}

func (e NoOption) Error() string {
	return e.Cause.Error()
}
