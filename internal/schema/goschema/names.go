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
	if t.Name == "" && isScalar(t.Kind) {
		stem = t.Text
	}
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

var (
	nonWord = regexp.MustCompile(`[^\pL\pN]+`)
	// A word starts at a capital that follows none, and at the last capital of a run
	// if lower case follows.
	afterWord    = regexp.MustCompile(`([\p{Ll}\pN])(\p{Lu})`)
	afterAcronym = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll})`)
)

// snakeCase turns HTTPRequest into http_request, and Page[shop.Item] into page_item.
func snakeCase(typeName string) string {
	name := nonWord.ReplaceAllString(qualifier.ReplaceAllString(typeName, ""), "_")
	name = afterWord.ReplaceAllString(name, "${1}_$2")
	name = afterAcronym.ReplaceAllString(name, "${1}_$2")
	return strings.ToLower(strings.Trim(name, "_"))
}
