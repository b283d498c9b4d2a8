package jsonvalue

import "strings"

// slips are the ways in which people and other languages write what JSON does not have.
var slips = []struct {
	starts []string
	cause  string
}{
	{[]string{"//", "/*", "#"}, "JSON has no comments"},
	{[]string{"'"}, "JSON has no single quotes; use double ones"},
	{[]string{"“", "”", "„", "‘", "’"}, "JSON has no curly quotes; use straight double ones"},
	{[]string{"True", "False", "None", "TRUE", "FALSE", "NULL"}, "JSON spells its words true, false and null"},
	{[]string{"NaN", "Infinity", "-Infinity"}, "JSON has no NaN or Infinity"},
	{[]string{"```"}, "a Markdown fence is not JSON; remove it"},
	{[]string{"\u00a0"}, "a no-break space is not whitespace in JSON"},
	{[]string{"\uFEFF"}, "a byte-order mark may stand only at the start of a file"},
}

// Slip names a common mistake at an offset that is outside any string, or returns "".
func Slip(source string, offset int) string {
	before, rest := strings.TrimRight(source[:offset], Whitespace), source[offset:]
	next, comma := strings.CutPrefix(rest, ",")
	if next = strings.TrimLeft(next, Whitespace); (comma || strings.HasSuffix(before, ",")) && next != "" && (next[0] == '}' || next[0] == ']') {
		return "a trailing comma: JSON allows no comma before '" + next[:1] + "'"
	}
	for _, slip := range slips {
		for _, start := range slip.starts {
			if strings.HasPrefix(rest, start) {
				return slip.cause
			}
		}
	}
	return ""
}
