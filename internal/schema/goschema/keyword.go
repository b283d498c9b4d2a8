package goschema

import (
	"maps"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
)

// A keyword is a word that a setting may have.
type keyword struct {
	about       subject
	argument    argumentKind
	side        int    // of a bound: 1 if a greater one is tighter, -1 if a lesser one is
	list        string // the keyword of JSON Schema that gathers its repeats
	takesCommas bool
	isProse     bool // descriptions use the word too, so after a text only its exact forms are settings
	isInternal  bool // it stands for another library's rule, and no tag spells it
}

// quoteKeyword is what the setting quote writes in a schema.
const quoteKeyword = "x-quote"

// A subject is what a keyword speaks of.
type subject int

const (
	_          subject = iota
	presence           // the field's key, or its null
	siblings           // which keys of the field's struct go together
	annotation         // the field's whole value, which it does not narrow
	typing             // the value's JSON type
	scalars
	logic
	numbers
	texts
	arrays
	objects
)

// subjects says what may be narrowed in a value of each JSON type.
var subjects = map[string][]subject{
	"boolean": {scalars, logic},
	"integer": {scalars, logic, numbers},
	"number":  {scalars, logic, numbers},
	"string":  {scalars, logic, texts},
	"array":   {arrays},
	"object":  {objects},
}

type argumentKind int

const (
	textArgument argumentKind = iota
	flagArgument
	numberArgument
	valueArgument // a value of the type that is described
	jsonArgument
)

var keywords = map[string]keyword{
	"required": {about: presence, argument: flagArgument},
	"optional": {about: presence, argument: flagArgument},
	"nullable": {about: presence, argument: flagArgument},

	"oneof_required":    {about: siblings},
	"anyof_required":    {about: siblings},
	"dependentRequired": {about: siblings},

	"title":       {about: annotation, takesCommas: true},
	"description": {about: annotation, takesCommas: true},
	"default":     {about: annotation, argument: valueArgument, takesCommas: true},
	"example":     {about: annotation, argument: valueArgument, takesCommas: true, list: "examples"},
	"readOnly":    {about: annotation, argument: flagArgument, isProse: true},
	"writeOnly":   {about: annotation, argument: flagArgument, isProse: true},
	"deprecated":  {about: annotation, argument: flagArgument, isProse: true},
	"extra":       {about: annotation, isInternal: true}, // its argument is key=value

	"type": {about: typing, isProse: true},

	"enum":  {about: scalars, argument: valueArgument, list: "enum"},
	"not":   {about: logic, argument: jsonArgument, isInternal: true},
	"anyOf": {about: logic, argument: jsonArgument, isInternal: true},

	"minimum":          {about: numbers, argument: numberArgument, side: 1},
	"maximum":          {about: numbers, argument: numberArgument, side: -1},
	"exclusiveMinimum": {about: numbers, argument: numberArgument, side: 1},
	"exclusiveMaximum": {about: numbers, argument: numberArgument, side: -1},
	"multipleOf":       {about: numbers, argument: numberArgument},

	"minLength": {about: texts, argument: numberArgument, side: 1},
	"maxLength": {about: texts, argument: numberArgument, side: -1},
	"pattern":   {about: texts, takesCommas: true},
	"format":    {about: texts},
	"quote":     {about: texts, argument: flagArgument, isProse: true},

	"minItems":    {about: arrays, argument: numberArgument, side: 1},
	"maxItems":    {about: arrays, argument: numberArgument, side: -1},
	"uniqueItems": {about: arrays, argument: flagArgument},

	"minProperties": {about: objects, argument: numberArgument, side: 1},
	"maxProperties": {about: objects, argument: numberArgument, side: -1},

	// These have no subject, because [tagReader.add] puts them in other words.
	"const":      {argument: valueArgument, isProse: true},
	"min":        {argument: numberArgument, isProse: true},
	"max":        {argument: numberArgument, isProse: true},
	"omitempty":  {argument: flagArgument},
	"anchor":     {isProse: true},
	"oneof_type": {},
	"anyof_type": {},
	"oneof_ref":  {},
	"anyof_ref":  {},
}

// spelledKeywords are those that a tag may hold, in order.
var spelledKeywords = slices.DeleteFunc(slices.Sorted(maps.Keys(keywords)), func(word string) bool {
	return keywords[word].isInternal
})

func isKeyword(word string) bool { return slices.Contains(spelledKeywords, word) }

// likelyKeyword returns the keyword that word is, or is a slip for, or "". Short words
// of prose have too many neighbours to be guessed at.
func likelyKeyword(word string) string {
	best := ""
	for _, name := range spelledKeywords {
		isNear := fold(word) == fold(name) || !keywords[name].isProse && resembles(word, name)
		if isNear && (best == "" || machine.EditDistance(word, name) < machine.EditDistance(word, best)) {
			best = name
		}
	}
	return best
}

var wordJoints = strings.NewReplacer("_", "", "-", "")

// fold makes max_length, max-length and MaxLength one word.
func fold(word string) string { return strings.ToLower(wordJoints.Replace(word)) }

func resembles(word, name string) bool {
	return machine.EditDistance(word, name) <= min(2, len(name)/3)
}
