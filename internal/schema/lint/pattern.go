package lint

import (
	"errors"
	"regexp"
)

// The signs that a pattern was copied from a program with the wrong quoting. Each such pattern is
// valid, and makes a model write nonsense or nothing.
var misquotings = []struct {
	sign    *regexp.Regexp
	warning error
}{
	{regexp.MustCompile(`^/(\^.*|.*[^\\]\$)/[a-z]*$`), errors.New("its slashes are taken as text; leave them out, and write a flag at the start, as in (?i)")},
	// In a class, a backspace is likely meant.
	{regexp.MustCompile(`^([^\[]|\[[^\]]*\])*\x08`), errors.New(`it asks for a backspace, which is what \b is in JSON; for the edge of a word write \\b`)},
	{regexp.MustCompile(`(^|[^\\])\\\\[dsw][*+{]`), errors.New(`it asks for a backslash and then a letter; for a class such as \d, JSON needs two backslashes and not four`)},
}

func misquotedPattern(pattern string) error {
	for _, m := range misquotings {
		if m.sign.MatchString(pattern) {
			return m.warning
		}
	}
	return nil
}
