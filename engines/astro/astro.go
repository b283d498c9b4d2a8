// Package astro has ten small astronomy engines, from Kepler's third law to the
// age of the universe.
package astro

import (
	"context"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

// Sims returns the astronomy sims and the meta sim "none", for [engines.New].
// Append your own to get one registry of both.
func Sims() []engines.Sim {
	none := engines.Sim{
		Name: "none", Meta: true, Description: "any other question",
		Examples: noneExamples,
	}
	return []engines.Sim{none, orbit(), satellite(), star(), blackHole(), cosmology(), sky()}
}

func required(name string, lo, hi float64) grammar.Param {
	return grammar.Param{Name: name, Min: &lo, Max: &hi, Required: true}
}

func optional(name string, lo, hi, fallback float64) grammar.Param {
	return grammar.Param{Name: name, Min: &lo, Max: &hi, Default: &fallback}
}

func oneOf(group, name string, lo, hi float64) grammar.Param {
	return grammar.Param{Name: name, Min: &lo, Max: &hi, OneOf: group}
}

func value(name, label string, number float64, unit string) engines.Value {
	return engines.Value{Name: name, Label: label, Number: number, Unit: unit}
}

// formula adapts a computation that is instant and cannot fail.
func formula(f func(engines.Args) engines.Result) func(context.Context, engines.Args) (engines.Result, error) {
	return func(_ context.Context, args engines.Args) (engines.Result, error) { return f(args), nil }
}
