package schema

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
	"github.com/flangeway/flangeway/internal/schema/lint"
)

// This file reads the keywords of one subschema. Those of one type gather in a rule, the
// rules become the node's own disjuncts, and the rest is the node's logic.

var (
	errLaterDraft    = errors.New("ignored, because the schema's draft does not have this keyword")
	errBesideRef     = errors.New("ignored, because it stands beside $ref in a draft before 2019-09")
	errNullableAlone = errors.New(`ignored, because it only adds null to a "type" beside it; write {"anyOf": [..., {"type": "null"}]}`)
	errBelowRoot     = errors.New("ignored, because it counts only at the root of a schema")
)

// keywords gathers what the keywords of one subschema say.
type keywords struct {
	*reader
	context
	source  *jsonvalue.Value
	keyword string // the one being read

	types   typeSet
	numbers *decimal.Set
	strings *stringRule
	array   *arrayRule
	object  *objectRule
	enums   [2][]disjunct // of enum and of const
	hasEnum [2]bool
	applied *logic
}

// keywords reads an object as a subschema, into n if that is not nil.
func (r *reader) keywords(v *jsonvalue.Value, c context, n *node) *node {
	k := keywords{reader: r, context: c, source: v, types: allTypes}
	onlyRef := c.draft <= Draft7 && v.Get("$ref") != nil
	for i := range v.Items {
		m := &v.Items[i]
		k.keyword = m.Key
		r.countValues(c.scope, v, 1)
		isForeign := m.Key != "" && m.Key == r.options.Foreign
		switch first := Draft(keyword.Since(m.Key)); {
		case isForeign && (v.Offset != c.doc.written.Offset || c.doc.uri != ""),
			m.Key == keyword.Options && (v.Offset != c.doc.root.Offset || c.doc.uri != ""):
			r.warn(c.scope, m, errBelowRoot)
		case first == 0:
			if keyword.HoldsDefinitions(m.Key) {
				r.definitions = append(r.definitions, target{m, c.scope})
			}
		case first > c.draft:
			r.warn(c.scope, m, errLaterDraft)
		case onlyRef && m.Key != "$ref":
			r.warn(c.scope, m, errBesideRef)
		default:
			// Each of these passes over the keywords of the others.
			k.readGeneral(m)
			k.readObject(m)
			k.readString(m)
			k.readArray(m)
			k.readNumber(m)
		}
	}
	n = k.node(n)
	if r.isReview && !r.unused {
		r.subschemas = append(r.subschemas, subschema{v, c.doc, n, k.object})
	}
	return n
}

// node returns what the keywords say, in n if that is not nil, unless a shared node says it.
func (k *keywords) node(n *node) *node {
	own, isBare := k.ownDisjuncts()
	if isBare && k.applied == nil {
		return k.typeNode(k.types)
	}
	k.countValues(k.scope, k.source, len(own))
	if n == nil {
		n = k.newNode()
	}
	n.own, n.logic = own, k.applied
	n.source, n.context = k.source, k.context
	if n.logic != nil {
		k.withLogic = append(k.withLogic, n)
	}
	return n
}

// ownDisjuncts also reports whether the disjuncts are only those of the types.
func (k *keywords) ownDisjuncts() (own []disjunct, isBare bool) {
	own = disjunctsOf[k.types]
	// In draft 4, whether a number is an integer depends on how it is written.
	plain := k.draft == Draft4 && k.types&(integerType|typeOf(jsonvalue.Number)) == integerType
	isBare = !plain && k.numbers == nil && k.strings == nil && k.array == nil && k.object == nil
	if !isBare {
		own = slices.Clone(own)
		for i := range own {
			switch d := &own[i]; {
			case d.kind == jsonvalue.Number:
				d.numbers = intersectSets(d.numbers, k.numbers)
				d.plain = plain
			case d.kind == jsonvalue.String:
				d.strings = k.strings
			case d.kind == jsonvalue.Array && k.array != nil:
				d.arrays = []*arrayRule{k.array}
			case d.kind == jsonvalue.Object && k.object != nil:
				d.objects = []*objectRule{k.object.indexed()}
			}
		}
	}
	for i, enum := range k.enums {
		switch {
		case !k.hasEnum[i]:
		case slices.ContainsFunc(enum, disjunct.isContainer):
			// Intersecting containers looks into nodes, of which some are not read yet.
			k.logic().all = append(k.logic().all, k.newNode(enum...))
		default:
			k.limit += int64(16 * len(enum)) // a share that grows with the source
			own = k.intersectAll(own, enum)
			isBare = false
		}
	}
	return own, isBare
}

func (k *keywords) logic() *logic {
	if k.applied == nil {
		k.applied = new(logic)
	}
	return k.applied
}

// sibling reads the subschema of another keyword, or returns nil.
func (k *keywords) sibling(keyword string) *node {
	if v := k.source.Get(keyword); v != nil {
		return k.subschema(v, keyword, k.context)
	}
	return nil
}

func (k *keywords) branches(list *jsonvalue.Value) []*node {
	if len(k.want(list, jsonvalue.Array).Items) == 0 {
		k.refuse(list, errors.New("the list is empty"))
	}
	return k.schemas(list)
}

func (k *keywords) readGeneral(m *jsonvalue.Value) {
	switch m.Key {
	case "type":
		k.types = k.typeSet(m)
		if nullable := k.source.Get("nullable"); nullable != nil && nullable.IsTrue() {
			k.types |= typeOf(jsonvalue.Null)
		}
	case "nullable":
		// Beside an enum, what counts is whether that has null.
		if m.IsTrue() && cmp.Or(k.source.Get("type"), k.source.Get("enum"), k.source.Get("const")) == nil {
			k.warn(k.scope, m, errNullableAlone)
		}
	case "enum":
		k.enums[0], k.hasEnum[0] = k.enum(k.want(m, jsonvalue.Array).Items), true
	case "const":
		k.enums[1], k.hasEnum[1] = k.enum([]jsonvalue.Value{*m}), true
	case "$ref", "$dynamicRef", "$recursiveRef":
		k.logic().all = append(k.logic().all, k.reference(k.want(m, jsonvalue.String), k.context))
	case "allOf":
		k.logic().all = append(k.logic().all, k.branches(m)...)
	case "anyOf":
		k.logic().any = k.branches(m)
	case "oneOf":
		k.hasNegations = true
		k.logic().one = k.branches(m)
	case "not":
		k.logic().not = k.test(m)
	case "if":
		k.logic().conditions = append(k.logic().conditions, condition{k.test(m), k.sibling("then"), k.sibling("else")})
	case "unevaluatedProperties":
		k.logic().unevaluatedProperties = k.schema(m)
	case "unevaluatedItems":
		k.logic().unevaluatedItems = k.schema(m)
	case "dependencies", "dependentRequired", "dependentSchemas":
		for i := range k.want(m, jsonvalue.Object).Items {
			k.readDependency(&m.Items[i])
		}
	}
}

// test reads a subschema that is only tried on a value, and does not describe it.
func (k *keywords) test(v *jsonvalue.Value) *node {
	k.hasNegations = true
	c := k.context
	// Unless the flag is needed, it stays off, so that a target is not read a second time for it.
	c.testOnly = k.options.Closed || k.isReview
	return k.subschema(v, k.keyword, c)
}

// readDependency reads a dependency as a condition: if the object has the key, then the rest.
func (k *keywords) readDependency(v *jsonvalue.Value) {
	c := condition{when: k.newNode(objectDisjunct(objectRule{max: Unbounded, required: []string{v.Key}, testOnly: true}))}
	if k.keyword == "dependentRequired" || k.keyword == "dependencies" && v.Kind == jsonvalue.Array {
		c.then = k.newNode(objectDisjunct(objectRule{max: Unbounded, required: k.names(v), testOnly: k.testOnly}))
	} else {
		c.then = k.schema(v)
	}
	k.logic().conditions = append(k.logic().conditions, c)
}

func (k *keywords) objectRule() *objectRule {
	if k.object == nil {
		k.object = &objectRule{max: Unbounded, testOnly: k.testOnly}
	}
	return k.object
}

func (k *keywords) readObject(m *jsonvalue.Value) {
	switch m.Key {
	case "properties":
		rule := k.objectRule()
		if k.applied != nil && k.applied.all != nil {
			k.applied.allFirst = true
		}
		rule.hasProperties, rule.source = true, k.source
		rule.properties = make([]property, len(k.want(m, jsonvalue.Object).Items))
		for i := range m.Items {
			rule.properties[i] = property{m.Items[i].Key, k.schema(&m.Items[i])}
		}
	case "patternProperties":
		for i := range k.want(m, jsonvalue.Object).Items {
			v := &m.Items[i]
			rule := k.objectRule()
			rule.patterns = append(rule.patterns, patternProperty{k.pattern(v, v.Key), k.schema(v)})
		}
	case "additionalProperties":
		k.objectRule().additional = k.schema(m)
	case "propertyNames":
		k.objectRule().names = k.schema(m)
	case "required":
		k.objectRule().required = k.names(m)
	case keyword.Ordering:
		// To the standard it is an annotation, so a malformed one is no error.
		if m.Kind == jsonvalue.Array && len(m.Items) > 0 && !slices.ContainsFunc(m.Items, func(v jsonvalue.Value) bool { return v.Kind != jsonvalue.String }) {
			k.objectRule().order = k.names(m)
		}
	case "minProperties":
		k.objectRule().min = k.leastSize(m)
	case "maxProperties":
		k.objectRule().max = k.size(m)
	}
}

func (k *keywords) arrayRule() *arrayRule {
	if k.array == nil {
		k.array = &arrayRule{max: Unbounded}
	}
	return k.array
}

func (k *keywords) readArray(m *jsonvalue.Value) {
	switch m.Key {
	case "prefixItems":
		k.arrayRule().prefix = k.schemas(m)
	case "items":
		rule := k.arrayRule()
		// Draft 2020-12 has prefixItems for tuples, but without that a list keeps its old meaning.
		isTuple := m.Kind == jsonvalue.Array && (k.draft < Draft2020 || k.source.Get("prefixItems") == nil)
		if isTuple {
			rule.prefix = k.schemas(m)
			rule.rest = k.sibling("additionalItems")
		} else {
			rule.rest = k.schema(m)
		}
	case "minItems":
		k.arrayRule().min = k.leastSize(m)
	case "maxItems":
		k.arrayRule().max = k.size(m)
	case "uniqueItems":
		k.arrayRule().unique = k.want(m, jsonvalue.Bool).IsTrue()
	case "contains":
		c := &contains{node: k.test(m), min: 1, max: Unbounded, evaluates: k.draft >= Draft2020}
		if v := k.source.Get("minContains"); v != nil && k.draft >= Draft2019 {
			k.keyword = v.Key
			c.min = k.leastSize(v)
		}
		if v := k.source.Get("maxContains"); v != nil && k.draft >= Draft2019 {
			k.keyword = v.Key
			c.max = k.size(v)
		}
		k.arrayRule().contains = c
	}
}

func (k *keywords) stringRule() *stringRule {
	if k.strings == nil {
		k.strings = &stringRule{max: Unbounded}
	}
	return k.strings
}

func (k *keywords) readString(m *jsonvalue.Value) {
	switch m.Key {
	case "minLength":
		k.stringRule().min = k.leastSize(m)
	case "maxLength":
		// A format may have set a greatest length already.
		k.stringRule().max = min(k.stringRule().max, k.size(m))
	case keyword.Quote:
		k.readQuote(m)
	case "pattern":
		p := k.pattern(m, k.want(m, jsonvalue.String).Text)
		rule := k.stringRule()
		rule.patterns = append(rule.patterns, pattern{inner: p, outer: p, escapes: k.options.escapesUnder(m)})
	case "format":
		if k.options.FormatsAnnotate {
			break
		}
		k.want(m, jsonvalue.String)
		if f, ok := formats[m.Text]; ok {
			rule := k.stringRule()
			p := formatPatterns[m.Text]()
			p.escapes = k.options.escapesUnder(m)
			rule.patterns = append(rule.patterns, p)
			rule.max = min(rule.max, cmp.Or(f.longest, Unbounded))
		} else if err := lint.Format(m.Text, maps.Keys(formats)); err != nil {
			k.warn(k.scope, m, err)
		}
	}
}

func (k *keywords) readNumber(m *jsonvalue.Value) {
	// In draft 4 and in OpenAPI 3.0, exclusiveMinimum is a flag on minimum.
	flagged := func(keyword string) bool {
		flag := k.source.Get(keyword)
		return flag != nil && flag.IsTrue()
	}
	const exclusive = true
	var set *decimal.Set
	switch {
	case m.Key == "minimum":
		set = decimal.AtLeast(k.number(m), flagged("exclusiveMinimum"))
	case m.Key == "maximum":
		set = decimal.AtMost(k.number(m), flagged("exclusiveMaximum"))
	case m.Key == "exclusiveMinimum" && m.Kind != jsonvalue.Bool:
		set = decimal.AtLeast(k.number(m), exclusive)
	case m.Key == "exclusiveMaximum" && m.Kind != jsonvalue.Bool:
		set = decimal.AtMost(k.number(m), exclusive)
	case m.Key == "multipleOf":
		step := k.number(m)
		if step.Sign() <= 0 {
			k.refuse(m, errors.New("found "+m.Text+", expected a number above 0"))
		}
		set = decimal.MultiplesOf(step)
	default:
		return
	}
	k.numbers = intersectSets(k.numbers, set)
}
