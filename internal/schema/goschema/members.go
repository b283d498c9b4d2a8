package goschema

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A member is a field that may stand for a key of a struct's object.
type member struct {
	Field
	route
	key        string
	tagged     bool // the key comes from the json tag
	omitted    bool // json.Marshal may leave it out
	omitsEmpty bool // it has the option omitempty
	asString   bool // the option "string" applies
}

// A route leads from a struct, through embedded structs, to a field.
type route struct {
	index    []int
	names    []string
	optional bool  // it passes a pointer, which may be nil
	blocked  bool  // it has the tag jsonschema:"-", or an unexported pointer, which json.Unmarshal cannot set
	supplier *Type // a struct on the way that supplies a schema, if there is one
}

func (r route) to(i int, f Field) route {
	r.index = append(slices.Clip(r.index), i)
	r.names = append(slices.Clip(r.names), f.Name)
	r.blocked = r.blocked || f.isSkipped() || !f.Exported && f.Type.Kind == reflect.Pointer
	return r
}

// An embedding is a struct whose fields count as those of an outer one.
type embedding struct {
	route
	inner *Type
	twice bool // another field of the same depth embeds it too
}

// members lists the keys of a struct's schema.
func members(t *Type) []member {
	return slices.DeleteFunc(allMembers(t), func(m member) bool { return m.blocked })
}

// allMembers lists the keys that json.Unmarshal knows in a struct, in the order of
// their fields. It goes down one depth of embedding at a time, because the first
// depth to mention a key settles it, even if only by a tie that nobody wins.
func allMembers(t *Type) []member {
	var all []member
	settled, expanded := map[string]bool{}, map[*Type]bool{}
	for level := []embedding{{inner: t}}; len(level) > 0; {
		var next []embedding
		rivals := map[string][]member{}
		for _, e := range level {
			if !expanded[e.inner] {
				expanded[e.inner] = true
				next = e.expand(rivals, next)
			}
		}
		for key, claims := range rivals {
			if m, ok := winner(claims); ok && !settled[key] {
				all = append(all, m)
			}
			settled[key] = true
		}
		level = next
	}
	slices.SortFunc(all, func(a, b member) int { return slices.Compare(a.index, b.index) })
	return all
}

// expand adds the struct's fields to rivals, and the structs it embeds to next.
func (e embedding) expand(rivals map[string][]member, next []embedding) []embedding {
	for i, f := range e.inner.Fields {
		if f.Tag.Get("json") == "-" || !f.Exported && !f.embedsStruct() {
			continue
		}
		m, inner := newMember(f, e.to(i, f)), f.Type.direct()
		if m.tagged || !f.embedsStruct() {
			rivals[m.key] = append(rivals[m.key], m)
			if e.twice {
				rivals[m.key] = append(rivals[m.key], m)
			}
		} else if j := slices.IndexFunc(next, func(e embedding) bool { return e.inner == inner }); j >= 0 {
			next[j].twice = true
		} else {
			m.optional = m.optional || f.Type.Kind == reflect.Pointer
			if inner.Schema != nil {
				m.supplier = inner
			}
			next = append(next, embedding{route: m.route, inner: inner})
		}
	}
	return next
}

func newMember(f Field, r route) member {
	words := strings.Split(f.Tag.Get("json"), ",")
	key, options := words[0], words[1:]
	m := member{Field: f, route: r, key: f.Name}
	if key != "" && !strings.ContainsFunc(key, spoilsKey) {
		m.key, m.tagged = key, true
	}
	m.omitsEmpty = slices.Contains(options, "omitempty")
	m.omitted = r.optional || m.omitsEmpty || slices.Contains(options, "omitzero")
	m.asString = slices.Contains(options, "string") && isScalar(f.Type.direct().Kind)
	return m
}

// spoilsKey reports whether encoding/json disregards a tag's name that holds r.
func spoilsKey(r rune) bool {
	if ' ' <= r && r <= '~' {
		return strings.ContainsRune("\"'`\\", r)
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// winner picks the only tagged claim to a key, or the only claim.
func winner(claims []member) (member, bool) {
	if slices.ContainsFunc(claims, func(m member) bool { return m.tagged }) {
		claims = slices.DeleteFunc(claims, func(m member) bool { return !m.tagged })
	}
	return claims[0], len(claims) == 1
}
