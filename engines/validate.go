package engines

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// ErrInvalid is wrapped by the error for a spec that fails validation.
var ErrInvalid = errors.New("engines: invalid spec")

// A Spec is a spec that has passed validation.
type Spec struct {
	Sim  string
	Op   string // empty for a meta sim
	Args Args   // with the defaults filled in
}

// Validate reads a spec, which may be any JSON spelling of one, and fills in its
// defaults. It reports an unknown name, a missing or exclusive parameter, and a
// number that is out of range or not finite, each with what is allowed.
func (r *Registry) Validate(spec string) (Spec, error) {
	s, _, err := r.resolve(spec)
	return s, err
}

// resolve also returns the spec's op, which is nil for a meta sim.
func (r *Registry) resolve(text string) (_ Spec, _ *Op, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%w: %w", ErrInvalid, err)
		}
	}()
	root, err := jsonvalue.Parse(text)
	if err != nil {
		return Spec{}, nil, err
	}
	sim, err := choose(root, "sim", r.sims, func(s Sim) string { return s.Name })
	if err != nil {
		return Spec{}, nil, err
	}
	if sim.Meta {
		if len(root.Items) > 1 {
			return Spec{}, nil, fmt.Errorf("sim %q takes no op and no parameters", sim.Name)
		}
		return Spec{Sim: sim.Name}, nil, nil
	}
	op, err := choose(root, "op", sim.Ops, func(o Op) string { return o.Name })
	if err != nil {
		return Spec{}, nil, fmt.Errorf("%s: %w", sim.Name, err)
	}
	args, err := op.readArgs(root.Items)
	if err == nil {
		err = op.completeArgs(args)
	}
	if err != nil {
		return Spec{}, nil, fmt.Errorf("%s %s: %w", sim.Name, op.Name, err)
	}
	return Spec{sim.Name, op.Name, args}, op, nil
}

// choose finds the choice that the spec names under key.
func choose[T any](spec *jsonvalue.Value, key string, choices []T, name func(T) string) (*T, error) {
	given := spec.Get(key)
	if given == nil || given.Kind != jsonvalue.String {
		return nil, fmt.Errorf("%q is missing or not a string, expected %s", key, listNames(choices, name))
	}
	return find(key, given.Text, choices, name)
}

func find[T any](kind, wanted string, choices []T, name func(T) string) (*T, error) {
	if i := slices.IndexFunc(choices, func(c T) bool { return name(c) == wanted }); i >= 0 {
		return &choices[i], nil
	}
	return nil, fmt.Errorf("unknown %s %q, expected %s", kind, wanted, listNames(choices, name))
}

func listNames[T any](choices []T, name func(T) string) string {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = name(c)
	}
	return machine.OneOf(names)
}

func paramName(p grammar.Param) string { return p.Name }

func (o *Op) readArgs(members []jsonvalue.Value) (Args, error) {
	args := Args{}
	for _, m := range members {
		if m.Key == "sim" || m.Key == "op" {
			continue
		}
		p, err := find("parameter", m.Key, o.Params, paramName)
		if err != nil {
			return nil, err
		}
		if m.Kind != jsonvalue.Number {
			return nil, fmt.Errorf("%s has type %v, expected %s", p.Name, m.Kind, allowed(p))
		}
		x, _ := strconv.ParseFloat(m.Text, 64) // an overflow gives an infinity
		if math.IsInf(x, 0) {
			return nil, fmt.Errorf("%s is %s, which is not finite, expected %s", p.Name, m.Text, allowed(p))
		}
		if p.Min != nil && x < *p.Min || p.Max != nil && x > *p.Max {
			return nil, fmt.Errorf("%s is %s, expected %s", p.Name, m.Text, allowed(p))
		}
		args[p.Name] = x
	}
	return args, nil
}

// completeArgs fills in defaults, and checks required and exclusive parameters.
func (o *Op) completeArgs(args Args) error {
	for _, p := range o.Params {
		_, given := args[p.Name]
		switch {
		case p.OneOf != "":
			if err := o.checkGroup(p.OneOf, args); err != nil {
				return err
			}
		case !given && p.Required:
			return fmt.Errorf("%s is missing, expected %s", p.Name, allowed(&p))
		case !given && p.Default != nil:
			args[p.Name] = *p.Default
		}
	}
	return nil
}

func (o *Op) checkGroup(group string, args Args) error {
	var members, given []string
	for _, p := range o.Params {
		if p.OneOf == group {
			members = append(members, p.Name)
			if _, ok := args[p.Name]; ok {
				given = append(given, p.Name)
			}
		}
	}
	switch len(given) {
	case 0:
		return fmt.Errorf("the %s is missing, expected one of %s", group, machine.OneOf(members))
	case 1:
		return nil
	}
	return fmt.Errorf("%s and %s exclude each other, expected only one of %s", given[0], given[1], machine.OneOf(members))
}

func allowed(p *grammar.Param) string {
	switch {
	case p.Min != nil && p.Max != nil:
		return fmt.Sprintf("a number from %v to %v", *p.Min, *p.Max)
	case p.Min != nil:
		return fmt.Sprintf("a number of at least %v", *p.Min)
	case p.Max != nil:
		return fmt.Sprintf("a number of at most %v", *p.Max)
	}
	return "a finite number"
}
