package earley

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file keeps words from running together; see [rules.Word].
//
// Where a word ends, the closure goes on under a guard: the characters that would have made the
// word longer. Each terminal that it comes to is narrowed to the texts that start otherwise, so
// the set's threads are ordinary ones and the guard is gone with the next byte. A separator is
// never barred and may follow any word, so every thread can still be finished.

// A guard is the characters that may not come next. A nil guard bars none.
type guard struct {
	id        uint64
	chars     []regex.Range
	ascii     machine.ByteSet
	separator string // a text that may come next, and after which anything may
}

// wordChars has the letters, marks and digits, and the underscore.
var wordChars = sync.OnceValue(func() []regex.Range {
	all := []regex.Range{{Lo: '_', Hi: '_'}}
	for _, category := range []string{"L", "M", "N"} {
		chars, _ := regex.Property(category)
		all = append(all, chars...)
	}
	return regex.Outside(regex.Outside(all))
})

// newGuard returns the guard of a word that ends in a state.
func newGuard(m *machine.Meter, word *rules.Word, s *regex.State) *guard {
	for _, separator := range word.Separators {
		if s.Next(m, separator) != nil {
			return nil // It is free text, which no separator would end.
		}
	}
	others := regex.Outside(wordChars())
	var longer []regex.Range
	for chars, next := range s.Edges(m, regex.Range{Hi: unicode.MaxRune}) {
		if next.Matches() {
			longer = append(longer, chars)
		}
	}
	g := &guard{id: ids.Add(1), chars: regex.Outside(append(others, regex.Outside(longer)...)), separator: word.Separators[:1]}
	if len(g.chars) == 0 {
		return nil
	}
	for r := range rune(utf8.RuneSelf) {
		if g.bars(r) {
			g.ascii.Add(byte(r))
		}
	}
	return g
}

func (g *guard) bars(r rune) bool {
	if g == nil {
		return false
	}
	i, _ := slices.BinarySearchFunc(g.chars, r, func(chars regex.Range, r rune) int { return int(chars.Hi - r) })
	return i < len(g.chars) && g.chars[i].Lo <= r
}

// across returns what is left of a guard for a text whose first byte is b.
func (g *guard) across(b byte) (left *guard, barred bool) {
	switch {
	case g == nil:
		return nil, false
	case b < utf8.RuneSelf || g.chars[len(g.chars)-1].Hi < utf8.RuneSelf:
		return nil, g.ascii.Has(b)
	}
	return g, false
}

// without takes the ASCII characters that g bars out of some bytes.
func (g *guard) without(bytes machine.ByteSet) machine.ByteSet {
	if g != nil {
		bytes[0], bytes[1] = bytes[0]&^g.ascii[0], bytes[1]&^g.ascii[1]
	}
	return bytes
}

// number tells guards apart in keys.
func (g *guard) number() uint64 {
	if g == nil {
		return 0
	}
	return g.id
}

// guardTables is what a table remembers of guards.
type guardTables struct {
	guardsByState map[patternState]*guard
	guardsByChars map[string]*guard
	narrowed      map[narrowing]*regex.State
}

type patternState struct {
	pattern int32
	state   regex.Key
}

type narrowing struct {
	pattern int32
	guard   *guard
}

func newGuardTables() guardTables {
	return guardTables{map[patternState]*guard{}, map[string]*guard{}, map[narrowing]*regex.State{}}
}

// guardOf is guardAfter for a caller that does not hold the lock.
func (t *table) guardOf(m *machine.Meter, th thread) *guard {
	t.begin(m, nothing)
	defer t.end()
	return t.guardAfter(th)
}

// guardAfter returns the guard for what follows a thread whose pattern ends here.
func (t *table) guardAfter(th thread) *guard {
	key := patternState{t.code[th.at].arg, th.state.Key()}
	word := t.patterns[key.pattern].word
	if word == nil {
		return nil
	}
	g, known := t.guardsByState[key]
	if !known {
		if g = t.internGuard(newGuard(t.meter, word, th.state)); t.meter.Err() == nil {
			t.guardsByState[key] = g
			t.size += kernelOverhead
		}
	}
	return g
}

func (t *table) internGuard(g *guard) *guard {
	if g == nil {
		return nil
	}
	key := []byte(g.separator)
	for _, chars := range g.chars {
		key = binary.LittleEndian.AppendUint64(key, uint64(chars.Lo)<<32|uint64(chars.Hi))
	}
	if t.guardsByChars[string(key)] == nil {
		t.guardsByChars[string(key)] = g
		t.size += callOverhead + 2*len(key)
	}
	return t.guardsByChars[string(key)]
}

// narrow applies a guard to a thread that has come to a terminal, and reports whether any of
// the terminal's texts are left.
func (t *table) narrow(th thread, g *guard) (thread, bool) {
	switch in := t.code[th.at]; in.op {
	case opByte:
		return th, !g.bars(t.charAt(th.at))
	case opPattern:
		th.state = t.narrowedStart(in.arg, g)
		return th, th.state != nil
	case opSubmachine:
		if t.submachines[in.arg].first().Meets(&g.ascii) {
			th.guard = g
		}
	case opReturn:
		th.guard = g
	}
	return th, true
}

// charAt returns the character that a literal starts with.
func (p *program) charAt(at pc) rune {
	text := make([]byte, 0, utf8.UTFMax)
	for in := p.code[at]; in.op == opByte && !utf8.FullRune(text); in = p.code[in.next] {
		text = append(text, byte(in.arg))
	}
	r, _ := utf8.DecodeRune(text)
	return r
}

// narrowedStart returns the start of a pattern without the texts that a guard bars, or nil.
func (t *table) narrowedStart(id int32, g *guard) *regex.State {
	start, known := t.narrowed[narrowing{id, g}]
	if known {
		return start
	}
	start = t.automata.StartBut(t.meter, t.patterns[id].source, g.chars)
	if t.meter.Err() == nil {
		t.narrowed[narrowing{id, g}] = start
		t.size += kernelOverhead
	}
	return start
}
