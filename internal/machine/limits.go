package machine

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/cache"
)

// Limits is the representation of grammar.Limits, which describes the fields.
type Limits struct {
	Size, Elements, Depth, TextDepth, Digits, AutomatonBytes, Alternatives, Work int
}

// A Limit is one field of [Limits].
type Limit struct {
	name           string
	field          func(*Limits) *int
	standard, most int
}

// MaxDepth is as far as the limits on nesting can be raised. Whatever recurses once
// for each level stays far within Go's stack at this depth.
const MaxDepth = 10_000

// maxCount keeps what is counted within an int32.
const maxCount = 1 << 30

// The limits, each with its default and the most that it can be raised to.
var (
	Size           = &Limit{"Size", func(l *Limits) *int { return &l.Size }, 16 << 20, maxCount}
	Elements       = &Limit{"Elements", func(l *Limits) *int { return &l.Elements }, 4 << 20, maxCount}
	Depth          = &Limit{"Depth", func(l *Limits) *int { return &l.Depth }, 2000, MaxDepth}
	TextDepth      = &Limit{"TextDepth", func(l *Limits) *int { return &l.TextDepth }, 2000, MaxDepth}
	Digits         = &Limit{"Digits", func(l *Limits) *int { return &l.Digits }, 1000, 100_000}
	AutomatonBytes = &Limit{"AutomatonBytes", func(l *Limits) *int { return &l.AutomatonBytes }, 128 << 20, maxCount}
	Alternatives   = &Limit{"Alternatives", func(l *Limits) *int { return &l.Alternatives }, 1 << 18, maxCount}
	Work           = &Limit{"Work", func(l *Limits) *int { return &l.Work }, 4_000_000, maxCount}

	allLimits = [...]*Limit{Size, Elements, Depth, TextDepth, Digits, AutomatonBytes, Alternatives, Work}
)

// ErrLimit is wrapped by every error that reports a passed limit.
var ErrLimit = errors.New("limit passed")

// A LimitError reports a passed limit.
type LimitError struct {
	Limit  string // the name of the field of Limits; empty for a limit that cannot be set
	Value  int    // of the limit
	Reason string // what passed it, in words
}

func (e *LimitError) Error() string {
	if e.Limit == "" {
		return fmt.Sprintf("%v: %s (the limit is %d)", ErrLimit, e.Reason, e.Value)
	}
	return fmt.Sprintf("%v: %s (Limits.%s is %d)", ErrLimit, e.Reason, e.Limit, e.Value)
}

// Unwrap returns ErrLimit.
func (e *LimitError) Unwrap() error { return ErrLimit }

// Caused reports whether an error comes of passing l.
func (l *Limit) Caused(err error) bool {
	e, ok := errors.AsType[*LimitError](err)
	return ok && e.Limit == l.name
}

// Fixed returns the error for a limit that cannot be set.
func Fixed(value int, reason string) error { return &LimitError{Value: value, Reason: reason} }

// A Budget is one grammar's limits, and what compiling it has used of them.
type Budget struct {
	Limits
	Owner *cache.Owner // of what the grammar puts into the shared caches

	// Only the one goroutine that compiles may use these.
	size, elements int // read so far
	Compiling      Meter

	Reviewed atomic.Int64 // the work of finding the warnings of its schemas, against Work
}

// NewBudget checks limits, and gives those that are zero their defaults.
func NewBudget(limits Limits) (*Budget, error) {
	b := &Budget{Limits: limits, Owner: new(cache.Owner)}
	for _, l := range allLimits {
		value := l.field(&b.Limits)
		if *value < 0 || *value > l.most {
			return nil, fmt.Errorf("the limit %s is %d, and must be from 0 to %d", l.name, *value, l.most)
		}
		*value = cmp.Or(*value, l.standard)
	}
	return b, nil
}

// DefaultBudget returns a new budget with the default limits.
func DefaultBudget() *Budget {
	b, _ := NewBudget(Limits{})
	return b
}

// Fresh returns a budget for compiling the same grammar again.
func (b *Budget) Fresh() *Budget { return &Budget{Limits: b.Limits, Owner: b.Owner} }

// Passed returns the error for one of the budget's limits.
func (b *Budget) Passed(l *Limit, reason string) error {
	return &LimitError{l.name, *l.field(&b.Limits), reason}
}

// Read accounts for the bytes of a source.
func (b *Budget) Read(bytes int) error {
	if bytes > b.Size-b.size {
		return b.Passed(Size, "the grammar's source is too long")
	}
	b.size += bytes
	return nil
}

// SchemaCost is what the tables of even a small schema count for among the elements of a larger grammar.
const SchemaCost = 256

// Count accounts for elements that are made of a source.
func (b *Budget) Count(elements int) error {
	if elements > b.Elements-b.elements {
		return b.TooLarge()
	}
	b.elements += elements
	return nil
}

// TooLarge returns the error for a grammar of too many elements.
func (b *Budget) TooLarge() error { return b.Passed(Elements, "written out, the grammar is too large") }

// TooMuchKept returns the error for a state that holds too much of its past.
func (b *Budget) TooMuchKept() error {
	return b.Passed(Alternatives, "the text has had too many alternatives to keep them all for going back")
}
