package gbnf

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// Regexp reads a regular expression under some flags, which are letters as in (?is).
func Regexp(source, flags string, budget *machine.Budget) (*regex.Pattern, error) {
	if flags != "" {
		flags = "(?" + flags + ")"
	}
	pattern, err := regex.Whole(flags+source, budget)
	if err != nil {
		return nil, err
	}
	return pattern.Named("/" + source + "/"), nil
}
