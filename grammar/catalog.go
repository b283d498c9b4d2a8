package grammar

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Catalog lists what a spec may name. Its JSON form is the catalog file that
// [ParseCatalog] reads.
type Catalog struct {
	Meta []string // sims without ops, such as "none"
	Sims []Sim
}

// A Sim is a simulation with at least one operation.
type Sim struct {
	Name string
	Ops  []Op
}

// An Op is an operation of a [Sim].
type Op struct {
	Name   string
	Params []Param
}

// A Param is a number that an [Op] takes. It has at most one of Required,
// Default and OneOf; with none of them it is simply optional.
type Param struct {
	Name     string   `json:"name"`
	Min      *float64 `json:"min,omitempty"` // inclusive; nil for no bound
	Max      *float64 `json:"max,omitempty"`
	Required bool     `json:"required,omitempty"`
	Default  *float64 `json:"default,omitempty"`
	OneOf    string   `json:"oneOf,omitempty"` // a group of which exactly one member must be given
}

func (c Catalog) check() error {
	if err := c.checkSims(); err != nil {
		return fmt.Errorf("grammar: catalog: %w", err)
	}
	return nil
}

func (c Catalog) checkSims() error {
	if len(c.Meta)+len(c.Sims) == 0 {
		return errors.New("it has no sims")
	}
	sims := names{}
	for i, name := range c.Meta {
		if err := sims.add(name); err != nil {
			return partError{"meta sim", name, fmt.Sprint("/meta/", i), err}
		}
	}
	for _, sim := range c.Sims {
		if err := sim.check(sims); err != nil {
			return partError{"sim", sim.Name, "/sims/" + jsonvalue.PointerToken(sim.Name), err}
		}
	}
	return nil
}

func (s Sim) check(sims names) error {
	if err := sims.add(s.Name); err != nil {
		return err
	}
	if len(s.Ops) == 0 {
		return errors.New("it has no ops")
	}
	ops := names{}
	for _, op := range s.Ops {
		if err := op.check(ops); err != nil {
			return partError{"op", op.Name, "/" + jsonvalue.PointerToken(op.Name), err}
		}
	}
	return nil
}

func (o Op) check(ops names) error {
	if err := ops.add(o.Name); err != nil {
		return err
	}
	params := names{}
	for i, p := range o.Params {
		if err := p.check(params); err != nil {
			return partError{"parameter", p.Name, fmt.Sprint("/", i), err}
		}
	}
	return nil
}

func (p Param) check(params names) error {
	if p.Name == "sim" || p.Name == "op" {
		return errors.New("the name is reserved")
	}
	if err := params.add(p.Name); err != nil {
		return err
	}
	for _, x := range []*float64{p.Min, p.Max, p.Default} {
		if x != nil && (math.IsNaN(*x) || math.IsInf(*x, 0)) {
			return fmt.Errorf("%v is not a finite number", *x)
		}
	}
	above := func(a, b *float64) bool { return a != nil && b != nil && *a > *b }
	switch {
	case above(p.Min, p.Max):
		return fmt.Errorf("min %v is above max %v", *p.Min, *p.Max)
	case above(p.Min, p.Default), above(p.Default, p.Max):
		return fmt.Errorf("the default %v is out of range", *p.Default)
	case p.Required && p.Default != nil, p.OneOf != "" && (p.Required || p.Default != nil):
		return errors.New("it can have only one of required, default and oneOf")
	}
	return nil
}

// A partError is a fault within a sim, an op or a parameter.
type partError struct {
	kind, name string
	pointer    string // in a catalog file, from the part around it
	err        error
}

func (e partError) Error() string { return fmt.Sprintf("%s %q: %v", e.kind, e.name, e.err) }

// pointerOf returns the JSON Pointer of the innermost part that err names.
func pointerOf(err error) string {
	if e, ok := err.(partError); ok {
		return e.pointer + pointerOf(e.err)
	}
	return ""
}

// names is a set of the names that stand side by side in a catalog.
type names map[string]bool

func (n names) add(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case !utf8.ValidString(name):
		return errors.New("the name is not valid UTF-8")
	case jsonvalue.Spell(name) != name:
		return errors.New("the name would need a JSON escape")
	case n[name]:
		return errors.New("the name is repeated")
	}
	n[name] = true
	return nil
}
