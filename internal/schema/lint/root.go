package lint

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// ErrUnconstrained is wrapped by the warning for a root that constrains nothing.
var ErrUnconstrained = errors.New("the schema allows a value of any type")

// Unconstrained returns the warning for a root that allows every value, or nil if that is plainly meant.
func Unconstrained(root *jsonvalue.Value) error {
	has := func(test func(m value) bool) bool { return slices.ContainsFunc(root.Items, test) }
	fix := `does it lack "type"?`
	switch {
	case !has(func(m value) bool { return m.Key != "$schema" && !isSetAside(m.Key) }):
		return nil
	case has(func(m value) bool { return keyword.HoldsDefinitions(m.Key) || m.Key == "components" }):
		fix = `add a "$ref" to the definition that is meant`
	case has(func(m value) bool { return looksLikeSchema(&m) }):
		fix = `if its keys are properties, put them into {"type": "object", "properties": {…}}`
	case has(func(m value) bool { return !keyword.Constrains(m.Key) && !slices.Contains(labels, m.Key) }):
		fix = "if it is an example of the output, write a schema that describes it"
	}
	return fmt.Errorf("%w, because nothing in it constrains; %s", ErrUnconstrained, fix)
}

// labels are the annotations that name or describe a schema.
var labels = []string{"$schema", "$id", "$comment", "title", "description", "default", "examples"}
