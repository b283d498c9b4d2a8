package regex

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Property finds the characters of \p{name}, which the caller must not change. As Unicode advises,
// case, spaces, dashes and underscores make no difference in a name, nor does an "Is" before it.
func Property(name string) ([]Range, bool) {
	var among []namedSets
	all := properties()
	key, value, hasKey := strings.Cut(strings.Replace(loose(name), ":", "=", 1), "=")
	key, negated := strings.CutSuffix(key, "!")
	switch {
	case !hasKey && !negated:
		value, among = key, []namedSets{all.categories, all.scripts, all.binary}
	case key == "gc", key == "generalcategory":
		among = []namedSets{all.categories}
	case key == "sc", key == "script":
		among = []namedSets{all.scripts}
	case key == "scx", key == "scriptextensions":
		among = []namedSets{all.extendedScripts}
	}
	for _, spelling := range []string{value, strings.TrimPrefix(value, "is")} {
		for _, sets := range among {
			if chars := sets[spelling]; chars != nil && negated {
				return chars().negate(), true
			} else if chars != nil {
				return chars(), true
			}
		}
	}
	return nil, false
}

var separators = strings.NewReplacer(" ", "", "-", "", "_", "")

func loose(name string) string { return strings.ToLower(separators.Replace(name)) }

// namedSets are sets of characters by their loose names. Each is made when it is first needed.
type namedSets map[string]func() charSet

func (sets namedSets) add(chars func() charSet, names ...string) {
	chars = sync.OnceValue(chars)
	for _, name := range names {
		sets[loose(name)] = chars
	}
}

func setsOf(tables map[string]*unicode.RangeTable) namedSets {
	sets := namedSets{}
	for name, table := range tables {
		sets.add(func() charSet { return tableChars(table) }, name)
	}
	return sets
}

type propertySets struct{ categories, scripts, extendedScripts, binary namedSets }

// unicodeFacts has what package unicode lacks. A line is a kind of fact, a name, and either a set
// or other names.
//
//go:embed unicode.txt
var unicodeFacts string

var properties = sync.OnceValue(func() propertySets {
	all := propertySets{setsOf(unicode.Categories), setsOf(unicode.Scripts), namedSets{}, setsOf(unicode.Properties)}
	for alias, name := range unicode.CategoryAliases {
		all.categories.add(all.categories[loose(name)], alias)
	}
	all.categories.add(all.categories["lc"], "L&") // as Perl and PCRE name it
	all.binary.add(func() charSet { return allChars }, "Any")
	all.binary.add(func() charSet { return posixClasses["ascii"] }, "ASCII")
	all.binary.add(func() charSet { return tableChars(unicode.Cn).negate() }, "Assigned")

	// A character that several scripts use has just those as its extensions. Any other has its own script.
	extensions := map[string]charSet{}
	var shared charSet
	for line := range strings.Lines(unicodeFacts) {
		kind, line, _ := strings.Cut(line, " ")
		name, rest, _ := strings.Cut(line, " ")
		switch kind {
		case "binary":
			all.binary.add(func() charSet { return decodeRuns(rest) }, name)
		case "extension":
			extensions[name] = decodeRuns(rest)
			shared = append(shared, extensions[name]...)
		case "binary-alias":
			all.binary.add(all.binary[loose(name)], strings.Fields(rest)...)
		case "script-alias":
			script, aliases := all.scripts[loose(name)], strings.Fields(rest)
			all.scripts.add(script, aliases...)
			all.extendedScripts.add(func() charSet { return script().without(shared).with(extensions[aliases[0]]) }, append(aliases, name)...)
		}
	}
	return all
})

// decodeRuns takes the lengths of the runs that are outside and inside a set, in turn.
func decodeRuns(lengths string) (chars charSet) {
	next := rune(0)
	for pair := range slices.Chunk(strings.Fields(lengths), 2) {
		outside, _ := strconv.Atoi(pair[0])
		inside, _ := strconv.Atoi(pair[1])
		lo := next + rune(outside)
		next = lo + rune(inside)
		chars = append(chars, Range{lo, next - 1})
	}
	return chars
}
