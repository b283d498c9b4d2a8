package machine

import (
	"fmt"
	"slices"
	"strings"
)

// OneOf words a list of choices for an error message: "a, b or c".
func OneOf(choices []string) string {
	const most, longest = 12, 1000
	choices = slices.Clone(choices)
	for i := range min(len(choices), most) {
		choices[i] = Clip(choices[i], longest)
	}
	switch n := len(choices); {
	case n == 0:
		return "nothing"
	case n == 1:
		return choices[0]
	case n > most:
		return fmt.Sprintf("%s or one of %d more", strings.Join(choices[:most-1], ", "), n-most+1)
	default:
		return strings.Join(choices[:n-1], ", ") + " or " + choices[n-1]
	}
}

// NextBytes lists the bytes that s would take, quoted, with all ten digits
// as one choice.
func NextBytes(s State) []string {
	var taken []byte
	for b := range s.Next().All {
		if Takes(s, []byte{b}) {
			taken = append(taken, b)
		}
	}
	var choices []string
	before, after, anyDigit := strings.Cut(string(taken), "0123456789")
	if anyDigit {
		choices = append(choices, "a digit")
	}
	for _, b := range []byte(before + after) {
		choices = append(choices, fmt.Sprintf("%q", b))
	}
	return choices
}

// Clip leaves out the middle of a text that has more than so many bytes. A message may
// quote any part of a stranger's grammar, and ends up in a log or a reply.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most/2], "") + "…" + strings.ToValidUTF8(text[len(text)-most/2:], "")
}

// Ending shortens a generated text for a message.
func Ending(text string) string {
	const most = 120
	if len(text) <= most {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-most:], "")
}

// LongestPart is the most bytes of a place, a cause or a list of choices in a message.
const LongestPart = 4000
