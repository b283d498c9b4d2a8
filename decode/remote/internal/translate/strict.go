package translate

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file serves OpenAI's strict mode, in which the root is one object, and every object has exactly
// its properties. So another root is wrapped, a key that is left out is written as null, and a map
// is written as a list of entries. restore.go undoes all that.

// The keys of a wrapper and of an entry.
const keyKey, valueKey = "key", "value"

// entries returns the schema of a map as a list.
func (w *schemaWriter) entries(o schema.ObjectOutline) value {
	key := typed("string")
	if keys, ok := w.keyPattern(o.Keys); ok {
		key = with(key, "pattern", text(keys))
	}
	entry := closedObject(keyed(keyKey, key), keyed(valueKey, w.values(o.Others, nil)))
	return w.counted(with(typed("array"), "items", entry), "Items", o.Min, o.Max)
}

// A plan says how to restore a value, whichever alternative of its shape the server takes.
type plan struct {
	members map[string]memberPlan
	item    *plan // of an array
	entry   *plan // of a map's values, if a list stands for a map
}

type memberPlan struct {
	*plan
	dropsNull bool
}

// A planner makes plans. There is none for values that strict mode cannot express, or not so
// that they can be told apart afterwards.
type planner struct {
	shapes       *shapes
	nullIsAbsent bool // the two mean the same to the caller, as they do in a Go pointer
	plans        map[*shape]*plan
	failed       bool
}

// mostStrictDepth is how deep strict mode lets objects and arrays lie.
const mostStrictDepth = 10

// plan returns that of a shape which lies within so many objects and arrays.
func (p *planner) plan(s *shape, depth int) *plan {
	if s == nil || p.failed || depth >= mostStrictDepth && len(s.Objects)+len(s.Arrays) > 0 {
		p.failed = true
		return nil
	}
	if known := p.plans[s]; known != nil {
		return known
	}
	made := &plan{members: map[string]memberPlan{}}
	p.plans[s] = made
	var entries schema.Values
	var records []schema.ObjectOutline
	for _, o := range s.Objects {
		if entries = append(entries, o.Others...); len(o.Others) == 0 {
			records = append(records, o)
		} else if len(o.Members) > 0 || len(s.Arrays) > 0 {
			p.failed = true
		}
	}
	if entries != nil {
		made.entry = p.plan(p.shapes.of(entries), depth+2)
	}
	if items := joinArrays(s.Arrays...).Rest; len(items) > 0 {
		made.item = p.plan(p.shapes.of(items), depth+1)
	}
	p.planMembers(made, records, depth)
	return made
}

func (p *planner) planMembers(made *plan, records []schema.ObjectOutline, depth int) {
	if len(records) == 0 {
		return
	}
	p.failed = p.failed || !p.startApart(records)
	needsNull := map[string]bool{} // to stand for the key's absence
	for _, o := range records {
		for _, m := range o.Members {
			s := p.shapes.of(m.Value)
			needsNull[m.Key] = needsNull[m.Key] || !m.Required && !(p.nullIsAbsent && s != nil && s.Null)
		}
	}
	for _, m := range joinObjects(records).Members {
		s := p.shapes.of(m.Value)
		made.members[m.Key] = memberPlan{p.plan(s, depth+1), needsNull[m.Key]}
		p.failed = p.failed || needsNull[m.Key] && s.Null || needsEscapes(m.Key)
	}
}

// startApart reports whether alternatives differ in their first key or its listed strings, as strict mode demands.
func (p *planner) startApart(records []schema.ObjectOutline) bool {
	seen := map[[2]string]bool{}
	for _, o := range records {
		var start [2]string
		if len(o.Members) > 0 {
			start[0] = o.Members[0].Key
			if s := p.shapes.of(o.Members[0].Value); s != nil && len(s.Names) > 0 {
				start[1] = s.Names[0]
			}
		}
		if seen[start] {
			return false
		}
		seen[start] = true
	}
	return true
}

// isWithinStrictLimits counts what strict mode limits in a schema that was written for it.
func isWithinStrictLimits(root *value) bool {
	const mostProperties, mostListed, mostChars, longEnum, mostCharsInLongEnum = 5000, 1000, 120_000, 250, 15_000
	var properties, listed, chars int
	hasLongEnum := false
	var visit func(s *value)
	visit = func(s *value) {
		for _, keyword := range s.Items {
			size := 0
			for i, item := range keyword.Items {
				if size += len(item.Key); keyword.Key == "enum" {
					size += len(item.Text)
				} else if keyword.Key != "items" {
					visit(&keyword.Items[i])
				}
			}
			switch keyword.Key {
			case "items":
				visit(&keyword)
			case "properties":
				properties, chars = properties+len(keyword.Items), chars+size
			case "$defs":
				chars += size
			case "enum":
				listed, chars = listed+len(keyword.Items), chars+size
				hasLongEnum = hasLongEnum || len(keyword.Items) > longEnum && size > mostCharsInLongEnum
			}
		}
	}
	visit(root)
	return properties <= mostProperties && listed <= mostListed && chars <= mostChars && !hasLongEnum
}

// forOpenAI returns a schema in strict mode if that loses no value, and otherwise one without.
func (w *schemaWriter) forOpenAI(root *shape, nullIsAbsent bool) Constraint {
	isObject := root != nil && len(root.Objects) == 1 && !root.Null && !root.True && !root.False &&
		slices.Max([]int{len(root.Arrays), len(root.Points), len(root.Ranges), len(root.Names), len(root.Texts)}) == 0
	isRecord := isObject && len(root.Objects[0].Others) == 0
	p := planner{shapes: w.shapes, nullIsAbsent: nullIsAbsent, plans: map[*shape]*plan{}}
	depth := 1
	if isRecord {
		depth = 0
	}
	// A tool's arguments are not wrapped, since the model sees its earlier calls as they were.
	if restoring := p.plan(root, depth); !p.failed && (isRecord || !w.forTool) {
		w.strict = true
		if v := w.whole(root, !isRecord); !w.hasAnything && isWithinStrictLimits(&v) {
			return Constraint{Kind: Schema, Text: jsonvalue.Write(&v), Strict: true, plan: restoring, isWrapped: !isRecord}
		}
	}
	w.strict = false
	return Constraint{Kind: Schema, Text: jsonvalue.Write(new(w.whole(root, !isObject))), isWrapped: !isObject}
}

// whole returns the schema of a whole text. Its root is never a reference, which llama.cpp and OpenAI misread.
func (w *schemaWriter) whole(root *shape, isWrapped bool) value {
	return w.write(func() value {
		v := w.annotated(w.shape(root, w.document), w.document)
		if isWrapped {
			return closedObject(keyed(valueKey, v))
		}
		return v
	})
}
