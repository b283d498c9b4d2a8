package jsonvalue

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// MaxDepth bounds nesting, and with it the recursion of all that walks a tree.
const MaxDepth = 2000

// Parse reads one JSON value, after an optional byte-order mark. An object that
// repeats a key is an error, because readers disagree on what it means. The
// tree's strings share memory with source.
func Parse(source string) (*Value, error) {
	if len(source) > math.MaxInt32 {
		return nil, &SyntaxError{1, 1, "the text is larger than 2 GiB"}
	}
	p := parser{source: source, open: make([]Value, 0, 32)}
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
	return nil, p.err
}

// A parser's methods report false after they have set err.
type parser struct {
	source string
	at     int
	open   []Value // the items so far of the containers that are still open
	slab   []Value // room for the items of closed ones
	lossy  bool    // since the last value began or ended
	err    *SyntaxError
}

func (p *parser) fail(format string, args ...any) bool {
	line, column := Position(p.source, p.at)
	p.err = &SyntaxError{line, column, fmt.Sprintf(format, args...)}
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

// IsSpace reports whether b is whitespace in JSON.
func IsSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func (p *parser) value(v *Value, depth int) bool {
	b := p.skipSpace()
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
	if depth == MaxDepth {
		return p.fail("nested deeper than %d", MaxDepth)
	}
	p.at++
	first := len(p.open)
	for more := p.skipSpace() != closer; more; {
		var item Value
		if v.Kind == Object && !p.key(&item.Key) || !p.value(&item, depth+1) {
			return false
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
			return p.fail("the key %q is repeated", key)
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
