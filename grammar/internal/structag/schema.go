package structag

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

const jsonStyle = "json"

var styleNames = append([]string{jsonStyle}, slices.Sorted(maps.Keys(arguments.Styles))...)

// A spelling is how the values of a schema are written.
type spelling struct {
	style    string
	anyOrder bool
	maxSpace int
	excluded []string
}

func (r *reader) schemaFormat(o *object, style string) rules.Expr {
	return r.schema(o.required("json_schema"), spelling{
		style: cmp.Or(style, jsonStyle), anyOrder: r.flag(o.optional("any_order")),
		maxSpace: r.bound(o.optional("max_whitespace_cnt")), excluded: r.markers(o.optional("excludes")),
	})
}

// schema reads one that is given as JSON, or as a string of it.
func (r *reader) schema(v *jsonvalue.Value, how spelling) rules.Expr {
	if r.err != nil {
		return nil
	}
	source := v.Text
	if v.Kind != jsonvalue.String {
		source = jsonvalue.Write(v)
	}
	key := fmt.Sprintf("%#v", how) + source
	if known := r.schemas[key]; known != nil {
		return known
	}
	if r.check(v, r.budget.Count(machine.SchemaCost)); r.err != nil {
		return nil
	}
	json, pointer, err := r.Schema(source, how.narrow(r.options))
	if err != nil {
		r.check(v.Follow(pointer), err)
		return nil
	}
	rule := &rules.Rule{Body: rules.Submachine{Machine: json}}
	if how.style != jsonStyle {
		if r.spellers[how.style] == nil {
			r.spellers[how.style] = arguments.NewSpeller(arguments.Styles[how.style])
		}
		rule.Body, err = r.spellers[how.style].Rules(json)
		r.check(v, err)
	}
	r.schemas[key] = rule
	return rule
}

// narrow adds to a caller's options what a format means in XGrammar.
func (how spelling) narrow(o settings.Grammar) settings.Grammar {
	o.Schema.Closed, o.Machine.NoLeadingSpace = true, true
	o.Machine.Ordered = o.Machine.Ordered || !how.anyOrder
	o.Machine.Compact = o.Machine.Compact || how.maxSpace == 0
	if how.maxSpace != rules.Unbounded {
		o.Machine.MaxSpace = how.maxSpace
	}
	if len(how.excluded) > 0 {
		o.Schema.Within = rules.FreeText(how.excluded...)
	}
	return o
}
