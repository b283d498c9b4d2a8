package regex

import (
	"strings"
	"sync"
	"unicode"
)

// property finds the characters of \p{name}. As Unicode advises, case, spaces, dashes and
// underscores make no difference in a name, and neither does an "Is" before it.
func property(name string) (charSet, bool) {
	var among []map[string]func() charSet
	names := propertyNames()
	key, value, hasKey := strings.Cut(strings.Replace(loose(name), ":", "=", 1), "=")
	key, negated := strings.CutSuffix(key, "!")
	switch {
	case !hasKey && !negated:
		value, among = key, append(among, names.categories, names.scripts, names.binary)
	case key == "gc", key == "generalcategory":
		among = append(among, names.categories)
	case key == "sc", key == "script":
		among = append(among, names.scripts)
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

// properties are sets of characters by their loose names. Each is made when it is first needed.
type properties struct{ categories, scripts, binary map[string]func() charSet }

var propertyNames = sync.OnceValue(func() (all properties) {
	all = properties{byLooseName(unicode.Categories), byLooseName(unicode.Scripts), byLooseName(unicode.Properties)}
	for alias, name := range unicode.CategoryAliases {
		all.categories[loose(alias)] = all.categories[loose(name)]
	}
	all.binary["any"] = func() charSet { return allChars }
	all.binary["ascii"] = func() charSet { return posixClasses["ascii"] }
	all.binary["assigned"] = func() charSet { return tableChars(unicode.Cn).negate() }
	all.binary["alphabetic"] = func() charSet {
		return tableChars(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	}
	return all
})

func byLooseName(tables map[string]*unicode.RangeTable) map[string]func() charSet {
	sets := map[string]func() charSet{}
	for name, table := range tables {
		sets[loose(name)] = sync.OnceValue(func() charSet { return tableChars(table) })
	}
	return sets
}
