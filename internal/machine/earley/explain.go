package earley

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// Expected implements [machine.State].
func (s *state) Expected(refused string) (what, pointer string) {
	var choices []string
	seen := map[string]bool{"": true}
	add := func(choice string) {
		if !seen[choice] {
			seen[choice] = true
			choices = append(choices, choice)
		}
	}
	for _, a := range s.live() {
		what, pointer = a.Expected(refused)
		add(what)
	}
	// Code is written from the end of a rule, so this is nearly the order of the source.
	for _, th := range slices.Backward(s.set.threads) {
		add(s.machine.describe(th))
	}
	if s.set.complete {
		add("the end of the text")
	}
	return machine.OneOf(choices), pointer
}

// describe says what a thread waits for.
func (p *program) describe(th thread) string {
	const longestLiteral = 32
	switch in := p.code[th.at]; {
	case in.op == opToken:
		return p.tokens[in.arg].name
	case in.op == opSubmachine:
		what, _ := p.submachines[in.arg].Start().Expected("")
		return what
	case in.op == opByte:
		// A long literal is cut short, but not within a character.
		var text []byte
		for ; in.op == opByte && (len(text) < longestLiteral || !utf8.RuneStart(byte(in.arg))); in = p.code[in.next] {
			text = append(text, byte(in.arg))
		}
		return strconv.Quote(string(text))
	case th.char != 0:
		return "the rest of the character"
		// A pattern is named alone at its start, and if it has a budget, which is free text.
	case th.state.Key() == p.patterns[in.arg].start.Key() || p.patterns[in.arg].budget > 0:
		return p.patterns[in.arg].source.String()
	default:
		return th.state.Describe() + " for " + p.patterns[in.arg].source.String()
	}
}
