package conformance

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// A guide suggests what a walk might write. Chance alone would never spell a
// declared key of an open object, or a number on a bound.
//
// It reads the schema loosely, and needs to be neither right nor complete: the
// masks decide. Its wrong suggestions, such as the values of invalid instances,
// are the near misses that a faulty mask would let through.
type guide struct {
	root   any
	byID   map[string]any      // the subschemas that have an id or an anchor
	values map[string][]string // the scalars in the instances, by their nearest key
}

// A place holds the subschemas that may have a say about one value.
type place []object

type object = map[string]any

// maxPlace keeps a schema with hundreds of alternatives from slowing its walks.
const maxPlace = 256

func newGuide(c corpus.Case) *guide {
	g := &guide{root: unmarshal(c.Schema), byID: map[string]any{}, values: map[string][]string{}}
	visit(g.root, "", func(_ string, v any) {
		o, _ := v.(object)
		for keyword, prefix := range map[string]string{"id": "", "$id": "", "$anchor": "#"} {
			if id, ok := o[keyword].(string); ok {
				g.byID[prefix+id] = o
			}
		}
	})
	for _, instance := range c.Instances {
		visit(unmarshal(instance.Text), "", func(key string, v any) {
			switch v.(type) {
			case string, json.Number:
				g.values[key] = append(g.values[key], encode(v))
			}
		})
	}
	return g
}

// visit calls f for v and all that it holds, each with its nearest key.
func visit(v any, key string, f func(key string, v any)) {
	f(key, v)
	for _, name := range keysOf(v) {
		visit(v.(object)[name], name, f)
	}
	items, _ := v.([]any)
	for _, item := range items {
		visit(item, key, f)
	}
}

// gather adds a schema, or a list of them, to p, with all that they apply in place.
func (g *guide) gather(p place, schemas any, followed map[string]bool) place {
	for _, schema := range listOf(schemas) {
		o, ok := schema.(object)
		if !ok || len(p) >= maxPlace {
			continue
		}
		p = append(p, o)
		if ref, ok := o["$ref"].(string); ok && !followed[ref] {
			followed[ref] = true
			p = g.gather(p, g.resolve(ref), followed)
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
			p = g.gather(p, o[keyword], followed)
		}
		for _, dependency := range valuesOf(o["dependencies"], o["dependentRequired"], o["dependentSchemas"]) {
			if names, ok := dependency.([]any); ok {
				dependency = object{"required": names}
			}
			p = g.gather(p, dependency, followed)
		}
	}
	return p
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

func (g *guide) resolve(ref string) any {
	if schema, ok := g.byID[ref]; ok {
		return schema
	}
	_, pointer, _ := strings.Cut(ref, "#")
	pointer, _ = url.PathUnescape(pointer)
	v := g.root
	for _, name := range strings.Split(pointer, "/")[1:] {
		v = field(v, pointerUnescaper.Replace(name))
	}
	return v
}

func (g *guide) placeOf(schemas ...any) place { return g.gather(nil, schemas, map[string]bool{}) }

// member returns the place of a key's value in an object at p.
func (g *guide) member(p place, key string) place {
	var declared, others []any
	for _, o := range p {
		if schema := field(o["properties"], key); schema != nil {
			declared = append(declared, schema)
		} else {
			others = append(append(others, o["additionalProperties"]), valuesOf(o["patternProperties"])...)
		}
	}
	return g.placeOf(append(declared, others...)...)
}

// item returns the place of any item of an array at p.
func (g *guide) item(p place) place {
	return g.placeOf(p.under("items", "prefixItems", "additionalItems", "contains")...)
}

// under returns the values of some keywords, with lists flattened.
func (p place) under(keywords ...string) (values []any) {
	for _, o := range p {
		for _, keyword := range keywords {
			values = append(values, listOf(o[keyword])...)
		}
	}
	return values
}

// required returns the keys that some subschema requires.
func (p place) required() []string { return stringsOf(p.under("required")) }

// declared returns the keys that some subschema mentions.
func (p place) declared() []string {
	return append(p.required(), keysOf(p.under("properties")...)...)
}

// landmarks returns, as JSON, the values that the subschemas mention, and strings
// that are just too long.
func (p place) landmarks() (texts []string) {
	for _, v := range p.under("enum", "const", "default", "examples", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf") {
		texts = append(texts, encode(v))
	}
	for _, v := range p.under("maxLength") {
		if n, err := strconv.ParseUint(encode(v), 10, 10); err == nil {
			texts = append(texts, encode(strings.Repeat("a", int(n)+1)))
		}
	}
	return texts
}

var literalRun = regexp.MustCompile(`[\w/:@-]+|[.,;=#% ]`)

// fragments returns the literal parts of the patterns for strings and for keys.
func (p place) fragments() (texts []string) {
	for _, pattern := range append(stringsOf(p.under("pattern")), keysOf(p.under("patternProperties")...)...) {
		texts = append(texts, literalRun.FindAllString(pattern, -1)...)
	}
	return texts
}

// unmarshal returns nil for a text that is not JSON.
func unmarshal(text string) (v any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&v) != nil {
		return nil
	}
	return v
}

// encode spells what decode returned, which cannot fail.
func encode(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return strings.TrimSuffix(text.String(), "\n")
}

func field(v any, key string) any {
	o, _ := v.(object)
	return o[key]
}

func listOf(v any) []any {
	if list, ok := v.([]any); ok || v == nil {
		return list
	}
	return []any{v}
}

// keysOf sorts each object's keys, so that a seed decides a walk.
func keysOf(objects ...any) (keys []string) {
	for _, v := range objects {
		if o, ok := v.(object); ok {
			keys = append(keys, slices.Sorted(maps.Keys(o))...)
		}
	}
	return keys
}

func valuesOf(objects ...any) (values []any) {
	for _, v := range objects {
		for _, key := range keysOf(v) {
			values = append(values, field(v, key))
		}
	}
	return values
}

func stringsOf(values []any) (texts []string) {
	for _, v := range values {
		if text, ok := v.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
