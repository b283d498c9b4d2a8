package goschema

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var (
	qualifier   = regexp.MustCompile(`[^\[\],*() ]*\.`)
	punctuation = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

// A namer gives each type a name of its own that needs no escape in a reference.
type namer struct {
	names map[*Type]string
	taken map[string]bool
}

// name turns Page[shop.Item] into Page_Item. A name that another type has already
// gets its package in front and, if that is not enough, a number behind.
func (n namer) name(t *Type) string {
	if name, ok := n.names[t]; ok {
		return name
	}
	stem := cmp.Or(identifier(qualifier.ReplaceAllString(t.Name, "")), "Object")
	if n.taken[stem] {
		stem = identifier(t.Package[strings.LastIndexByte(t.Package, '/')+1:] + "_" + stem)
	}
	name := stem
	for i := 2; n.taken[name]; i++ {
		name = stem + strconv.Itoa(i)
	}
	n.names[t], n.taken[name] = name, true
	return name
}

func identifier(s string) string { return strings.Trim(punctuation.ReplaceAllString(s, "_"), "_") }
