package engines

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Run validates a spec and computes its result. A meta sim computes nothing, so
// its result is empty; [Registry.Validate] tells which one it was.
func (r *Registry) Run(ctx context.Context, spec string) (Result, error) {
	s, op, err := r.resolve(spec)
	if err != nil {
		return nil, err
	}
	if op == nil {
		return Result{}, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("engines: %w", err)
	}
	result, err := op.Run(ctx, s.Args)
	if err != nil {
		return nil, fmt.Errorf("engines: %s %s: %w", s.Sim, s.Op, err)
	}
	for _, v := range result {
		if math.IsNaN(v.Number) || math.IsInf(v.Number, 0) {
			return nil, fmt.Errorf("engines: %s %s: the result %s is %v", s.Sim, s.Op, v.Name, v.Number)
		}
	}
	return result, nil
}

// A Result is what an op computes.
type Result []Value

// A Value is one named quantity of a [Result].
type Value struct {
	Name   string  `json:"name"`            // for programs: "speed_kms"
	Label  string  `json:"label,omitempty"` // for people: "speed"; Name serves if it is empty
	Number float64 `json:"value"`
	Unit   string  `json:"unit"` // "km/s"
}

// String gives the values to four figures: "period 92.97 min, speed 7.657 km/s".
func (r Result) String() string {
	parts := make([]string, len(r))
	for i, v := range r {
		parts[i] = strings.TrimSpace(cmp.Or(v.Label, v.Name) + " " + fourFigures(v.Number) + " " + v.Unit)
	}
	return strings.Join(parts, ", ")
}

// fourFigures keeps all whole digits below a million, where 35786 reads better
// than 3.579e+04.
func fourFigures(x float64) string {
	if size := math.Abs(x); 1e3 <= size && size < 1e6 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
