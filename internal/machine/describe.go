package machine

import (
	"fmt"
	"strings"
)

// OneOf words a list of choices for an error message: "a, b or c".
func OneOf(choices []string) string {
	const most = 12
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
