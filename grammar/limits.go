package grammar

import (
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
)

// Limits bound the time and memory that one grammar can take, so that a server can
// compile what strangers send. A field that is zero has its default, which is far
// above real use. A field that is negative, or above the most that is safe, makes the
// constructor fail. docs/limits.md has the details.
//
// Much of a grammar is built when a text first reaches it, so a limit can also be
// passed while a text is judged or a mask is filled. The error is a [*LimitError], and
// other texts are not affected.
type Limits struct {
	// Size is the bytes of a source, with the documents that it loads. The default is 16 MiB.
	Size int

	// Elements is the size of a grammar once its counts and terminals are written out.
	// A character or a symbol is about one, and a JSON value four. The default is 4,194,304.
	Elements int

	// Depth is the nesting of a source: of a schema's JSON, and of groups in patterns
	// and rules. The default is 2,000, and the most is 10,000.
	Depth int

	// TextDepth is the nesting of a JSON text. The default is 2,000, and the most is 10,000.
	TextDepth int

	// Digits is those of a schema's number, written without an exponent. The default
	// is 1,000, and the most is 100,000.
	Digits int

	// AutomatonBytes is the memory for the states of patterns that one call may build. The
	// time to build them counts against it too. The default is 128 MiB.
	AutomatonBytes int

	// Alternatives is the ways to read a text that are alive at once. It also bounds
	// those that a matcher keeps for rolling back. The default is 262,144.
	Alternatives int

	// Work is the steps that one byte, one mask or one subschema may take. A step is
	// some tens of nanoseconds. The default is 4,000,000.
	Work int
}

// WithLimits sets the limits of any kind of grammar.
func WithLimits(l Limits) Option { return func(o *options) { o.Limits = machine.Limits(l) } }

// ErrLimit is wrapped by every [*LimitError].
var ErrLimit = machine.ErrLimit

// A LimitError reports a grammar or a text that passes a limit. Other errors wrap it,
// so look for it with [errors.As], or for [ErrLimit] with [errors.Is]. Its fields are:
//
//	Limit  string // the name of the field of Limits; empty for a limit that cannot be set
//	Value  int    // of the limit
//	Reason string // what passed it, in words
type LimitError = machine.LimitError

// openBudget starts the budget of a grammar whose source has so many bytes.
func openBudget(limits machine.Limits, size int) (*machine.Budget, error) {
	budget, err := machine.NewBudget(limits)
	if err == nil {
		err = budget.Read(size)
	}
	if err != nil {
		return nil, fmt.Errorf("grammar: %w", err)
	}
	return budget, nil
}
