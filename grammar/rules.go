package grammar

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// compileRules returns the grammar of an expression that was read from a source.
func compileRules(root rules.Expr, source machine.Source, budget *machine.Budget) (*Grammar, error) {
	m, err := earley.Compile(root, budget)
	if err != nil {
		return nil, locate(source, err)
	}
	return machine.Wrap[Grammar](m, source), nil
}

// locate gives an error in a source its line and column, if it has a place.
func locate(source machine.Source, err error) error {
	e, ok := errors.AsType[*rules.Error](err)
	if !ok {
		return fmt.Errorf("grammar: %w", err)
	}
	before := source.Text[:max(0, min(e.Offset, len(source.Text)))]
	start := strings.LastIndexByte(before, '\n') + 1
	if start == 0 && strings.HasPrefix(before, byteOrderMark) {
		start = len(byteOrderMark)
	}
	line, _, _ := strings.Cut(source.Text[start:], "\n")
	return &SyntaxError{
		Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(before[start:]) + 1,
		Text: strings.TrimSuffix(line, "\r"), Err: e.Err,
	}
}

const byteOrderMark = "\uFEFF"

// embed returns a grammar, which is not zero, as a part of another.
func embed(g *Grammar) rules.Expr {
	m := machine.Of(g).Machine
	if cf, ok := m.(*earley.Machine); ok {
		return cf.Root()
	}
	return rules.Submachine{Machine: m}
}
