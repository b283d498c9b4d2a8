package jsonvalue

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// MaxDepth bounds nesting, and with it the recursion of all that walks a tree.
const MaxDepth = machine.MaxDepth

// valueCost is what a value counts for among a grammar's elements.
const valueCost = 4

// Parse reads one JSON value, after an optional byte-order mark. An object that
// repeats a key is an error, because readers disagree on what it means. The
// tree's strings share memory with source.
func Parse(source string) (*Value, error) { return ParseWithin(source, nil) }

// ParseWithin is [Parse] for a grammar's source, whose values and depth a budget bounds.
func ParseWithin(source string, budget *machine.Budget) (*Value, error) {
	if len(source) > math.MaxInt32 {
		return nil, &SyntaxError{Line: 1, Column: 1, Reason: "the text is larger than 2 GiB"}
	}
	p := parser{source: source, budget: budget, open: make([]Value, 0, 32)}
	if strings.HasPrefix(source, "\uFEFF") {
		p.at = len("\uFEFF")
	}
	root := new(Value)
	if p.value(root, 0) {
		if p.skipSpace(); p.at == len(source) {
			return root, nil
		}
		p.expected("the end of the text")
	}
	slices.Reverse(p.err.Repeated)
	return nil, p.err
}

// A parser's methods report false after they have set err.
type parser struct {
	source string
	budget *machine.Budget // may be nil
	at     int
	open   []Value // the items so far of the containers that are still open
	slab   []Value // room for the items of closed ones
	lossy  bool    // since the last value began or ended
	err    *SyntaxError
}

func (p *parser) fail(format string, args ...any) bool {
	line, column := Position(p.source, p.at)
	p.err = &SyntaxError{Line: line, Column: column, Reason: fmt.Sprintf(format, args...)}
	return false
}

func (p *parser) pass(limit error) bool {
	p.fail("%v", limit)
	p.err.limit = limit
	return false
}

func (p *parser) expected(what string) bool {
	rest := p.source[p.at:]
	switch slip := Slip(p.source, p.at); {
	case rest == "":
		return p.fail("the text ends where %s should be", what)
	case slip != "":
		return p.fail("%s", slip)
	case p.at == 0 && (strings.HasPrefix(rest, "\xff\xfe") || strings.HasPrefix(rest, "\xfe\xff")):
		return p.fail("the text is UTF-16; save it as UTF-8")
	}
	r, _ := utf8.DecodeRuneInString(rest)
	return p.fail("found %q, expected %s", r, what)
}

// skipSpace returns the next byte that is not whitespace, or 0 at the end.
func (p *parser) skipSpace() byte {
	for ; p.at < len(p.source); p.at++ {
		if b := p.source[p.at]; b > ' ' || !IsSpace(b) {
			return b
		}
	}
	return 0
}

// Whitespace is the bytes that JSON allows between its tokens.
const Whitespace = " \t\n\r"

// IsSpace reports whether b is whitespace in JSON.
func IsSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func (p *parser) value(v *Value, depth int) bool {
	b := p.skipSpace()
	if p.budget != nil {
		if err := p.budget.Count(valueCost); err != nil {
			return p.pass(err)
		}
	}
	v.Offset, v.Lossy, p.lossy = int32(p.at), p.lossy, false
	switch {
	case b == '"':
		v.Kind = String
		ok := p.string(&v.Text)
		v.Lossy, p.lossy = v.Lossy || p.lossy, false
		return ok
	case b == '{':
		v.Kind = Object
		return p.container(v, '}', depth)
	case b == '[':
		v.Kind = Array
		return p.container(v, ']', depth)
	case b == '-' || '0' <= b && b <= '9':
		v.Kind = Number
		return p.number(&v.Text)
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if strings.HasPrefix(p.source[p.at:], word) {
			if v.Text = word; word != "null" {
				v.Kind = Bool
			}
			p.at += len(word)
			return true
		}
	}
	return p.expected("a value")
}

func (p *parser) container(v *Value, closer byte, depth int) bool {
	if p.budget != nil && depth == p.budget.Depth {
		return p.pass(p.budget.Passed(machine.Depth, "the JSON nests too deeply"))
	} else if depth == MaxDepth {
		return p.pass(machine.Fixed(MaxDepth, "the JSON nests too deeply"))
	}
	p.at++
	first := len(p.open)
	for more := p.skipSpace() != closer; more; {
		var item Value
		if v.Kind == Object && !p.key(&item.Key) {
			return false
		}
		index := len(p.open) - first
		if !p.value(&item, depth+1) {
			if v.Kind == Array {
				item.Key = strconv.Itoa(index)
			}
			return p.within(item.Key)
		}
		p.open = append(p.open, item)
		switch p.skipSpace() {
		case closer:
			more = false
		case ',':
			comma := p.at
			if p.at++; p.skipSpace() == closer {
				p.at = comma
				return p.expected("no comma")
			}
		default:
			return p.expected(fmt.Sprintf("',' or %q", closer))
		}
	}
	p.at++
	v.Items = p.keep(p.open[first:])
	p.open = p.open[:first]
	return v.Kind == Array || p.distinctKeys(v.Items)
}

// within adds the key of the member in which the parser has failed to the path of a repeated key.
func (p *parser) within(key string) bool {
	if p.err.Repeated != nil {
		p.err.Repeated = append(p.err.Repeated, key)
	}
	return false
}

func (p *parser) key(key *string) bool {
	if p.skipSpace() != '"' {
		return p.expected("a key in double quotes")
	}
	if !p.string(key) {
		return false
	}
	if p.skipSpace() != ':' {
		return p.expected("':'")
	}
	p.at++
	return true
}

// keep copies items to a slab, so that a document costs few allocations.
func (p *parser) keep(items []Value) []Value {
	if len(items) > len(p.slab) {
		p.slab = make([]Value, len(items)+min((len(p.source)-p.at)/32+8, 512))
	}
	n := copy(p.slab, items)
	kept := p.slab[:n:n]
	p.slab = p.slab[n:]
	return kept
}

func (p *parser) distinctKeys(members []Value) bool {
	var seen map[string]bool
	if len(members) > 24 {
		seen = make(map[string]bool, len(members))
	}
	for i := range members {
		key, repeated := members[i].Key, false
		if seen != nil {
			repeated, seen[key] = seen[key], true
		} else {
			repeated = (&Value{Kind: Object, Items: members[:i]}).Get(key) != nil
		}
		if repeated {
			p.at = int(members[i].Offset)
			p.fail("the key %q is repeated", key)
			p.err.Repeated = []string{key}
			return false
		}
	}
	return true
}

func (p *parser) number(text *string) bool {
	start := p.at
	p.take("-")
	if !p.take("0") && !p.digits() || p.take(".") && !p.digits() {
		return p.expected("a digit")
	}
	if p.take("eE") {
		if p.take("+-"); !p.digits() {
			return p.expected("a digit")
		}
	}
	*text = p.source[start:p.at]
	return true
}

func (p *parser) take(oneOf string) bool {
	ok := p.at < len(p.source) && strings.IndexByte(oneOf, p.source[p.at]) >= 0
	if ok {
		p.at++
	}
	return ok
}

func (p *parser) digits() bool {
	start := p.at
	for p.at < len(p.source) && p.source[p.at]-'0' <= 9 {
		p.at++
	}
	return p.at > start
}
