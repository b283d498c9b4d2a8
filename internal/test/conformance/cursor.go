package conformance

import "strings"

// A cursor follows a JSON text far enough to tell a walk where it stands. It
// checks nothing but that no key is repeated, which a validator cannot see.
type cursor struct {
	guide    *guide
	text     []byte
	phase    phase
	start    int  // of the string or scalar being written
	escaped  bool // the last byte began an escape
	stack    []container
	place    place  // of the value or, within a key, of its object
	key      string // the nearest one
	repeated bool   // an object has a key twice
}

type phase int

const (
	beforeValue phase = iota
	inString
	inScalar
	afterValue
	beforeKey
	inKey
	afterKey
)

type container struct {
	closer string
	place  place
	key    string
	keys   map[string]bool // nil in an array
	start  int             // of an array's items
	first  string          // an array's first item, once a comma has followed it
}

func (c *cursor) top() *container { return &c.stack[len(c.stack)-1] }

func (c *cursor) write(piece []byte) {
	for _, b := range piece {
		c.text = append(c.text, b)
		if c.phase == inString || c.phase == inKey {
			c.quoted(b)
		} else {
			c.unquoted(b)
		}
	}
}

func (c *cursor) quoted(b byte) {
	closes := b == '"' && !c.escaped
	c.escaped = b == '\\' && !c.escaped
	switch {
	case closes && c.phase == inString:
		c.phase = afterValue
	case closes:
		top := c.top()
		c.key, _ = unmarshal(string(c.text[c.start:])).(string)
		c.repeated = c.repeated || top.keys[c.key]
		top.keys[c.key] = true
		c.phase, c.place = afterKey, c.guide.member(top.place, c.key)
	}
}

func (c *cursor) unquoted(b byte) {
	switch {
	case b == '{':
		c.stack = append(c.stack, container{closer: "}", place: c.place, key: c.key, keys: map[string]bool{}})
		c.nextElement()
	case b == '[':
		c.stack = append(c.stack, container{closer: "]", place: c.guide.item(c.place), key: c.key, start: len(c.text)})
		c.nextElement()
	case b == ',':
		if top := c.top(); top.keys == nil && top.first == "" {
			top.first = string(c.text[top.start : len(c.text)-1])
		}
		c.nextElement()
	case b == '}' || b == ']':
		c.phase, c.stack = afterValue, c.stack[:len(c.stack)-1]
	case b == ':':
		c.phase = beforeValue
	case b == '"' && c.phase == beforeKey:
		c.phase, c.start = inKey, len(c.text)-1
	case b == '"':
		c.phase, c.start = inString, len(c.text)-1
	case strings.IndexByte(" \t\r\n", b) >= 0:
		if c.phase == inScalar {
			c.phase = afterValue
		}
	case c.phase == beforeValue:
		c.phase, c.start = inScalar, len(c.text)-1
	}
}

func (c *cursor) nextElement() {
	top := c.top()
	c.phase, c.place, c.key = beforeValue, top.place, top.key
	if top.keys != nil {
		c.phase = beforeKey
	}
}
