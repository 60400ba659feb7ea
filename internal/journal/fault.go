package journal

import (
	"errors"
	"fmt"
)

// ErrFault marks what is the program's or the file's fault, and not a player's.
// Its cause is logged, and never said.
var ErrFault = errors.New("internal fault")

// Fault marks an error as ErrFault, unless it is nil.
func Fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrFault, err)
}
