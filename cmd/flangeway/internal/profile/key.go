package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/verdict"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Key marks the answers to a prompt.
type Key struct {
	Grammar  *grammar.Grammar // what is valid
	Expected string           // what is right
	JSON     bool             // texts are compared by value, and may have whitespace around them
	Catalog  grammar.Catalog  // if the texts are specs, their defaults
}

// Judge marks a text. Only a valid one can be right.
func (k Key) Judge(text string) (valid, right bool) {
	if k.Grammar == nil {
		return false, false
	}
	if !k.JSON {
		valid = k.Grammar.IsComplete(text)
		return valid, valid && text == k.Expected
	}
	if k.checkJSON(strings.TrimLeft(text, " \t\r\n")) != nil {
		return false, false
	}
	got, errGot := jsonvalue.Parse(text)
	want, errWant := jsonvalue.Parse(k.Expected)
	return true, errGot == nil && errWant == nil && equal(k.withDefaults(*got), k.withDefaults(*want))
}

// Check returns why the grammar does not allow the expected answer, in its usual spelling.
func (k Key) Check() error {
	if !k.JSON {
		return k.Grammar.Check(k.Expected)
	}
	v, err := jsonvalue.Parse(k.Expected)
	if err != nil {
		return err
	}
	if len(k.Catalog.Sims) > 0 {
		head := []string{"op", "sim"}
		slices.SortStableFunc(v.Items, func(a, b jsonvalue.Value) int { return slices.Index(head, b.Key) - slices.Index(head, a.Key) })
	}
	return k.checkJSON(jsonvalue.Write(v))
}

// checkJSON judges as the command check does: by the value, however it is spelled.
func (k Key) checkJSON(text string) error {
	switch v, err := verdict.Of(k.Grammar, text); {
	case err != nil || v.Status == grammar.Complete:
		return err
	case v.Pointer != "":
		return fmt.Errorf("%s: %s", v.Pointer, v.Reason)
	default:
		return errors.New(v.Reason)
	}
}

// withDefaults adds to a spec the parameters that it leaves to their defaults.
func (k Key) withDefaults(spec jsonvalue.Value) jsonvalue.Value {
	names := func(key, name string) bool { v := spec.Get(key); return v != nil && v.Text == name }
	for _, sim := range k.Catalog.Sims {
		for _, op := range sim.Ops {
			if !names("sim", sim.Name) || !names("op", op.Name) {
				continue
			}
			for _, p := range op.Params {
				if p.Default != nil && spec.Get(p.Name) == nil {
					spec.Items = append(spec.Items, jsonvalue.Value{Key: p.Name, Kind: jsonvalue.Number, Text: decimal.FromFloat(*p.Default).String()})
				}
			}
		}
	}
	return spec
}

func equal(a, b jsonvalue.Value) bool {
	if a.Kind != b.Kind || len(a.Items) != len(b.Items) {
		return false
	}
	switch a.Kind {
	case jsonvalue.Number:
		return slices.Equal(decimal.Parse(a.Text).AppendKey(nil), decimal.Parse(b.Text).AppendKey(nil))
	case jsonvalue.Array:
		return slices.EqualFunc(a.Items, b.Items, equal)
	case jsonvalue.Object:
		return !slices.ContainsFunc(a.Items, func(member jsonvalue.Value) bool {
			other := b.Get(member.Key)
			return other == nil || !equal(member, *other)
		})
	}
	return a.Text == b.Text
}
