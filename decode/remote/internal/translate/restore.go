package translate

import (
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Restorer maps a server's text back as it arrives, and drops its whitespace. A server may not have kept to
// its schema, so a value that is in the grammar's own form stays so. From the first byte that is in neither
// form, the text is handed on as it is, for the grammar to refuse.
type Restorer struct {
	out    strings.Builder
	frames []frame // the containers that are open, in one that stands for the whole text
	isOff  bool    // the rest is handed on

	token      token
	inEscape   bool
	restOfNull string
	key        []byte // that is being read, or whose value has not begun
}

// A token is what the text is in the middle of.
type token int

const (
	noToken token = iota
	inKey
	inString
	inScalar
	inDroppedNull
)

// A role is what a container of the server's text stands for.
type role int

const (
	wholeText role = iota
	plainObject
	plainArray
	wrapper // an object that only holds the root, unless its first key says otherwise
	entries // a list that stands for a map
	entry   // one of its items
)

// A step is what a container expects next.
type step int

const (
	firstItem step = iota // or the end
	nextItem
	colon
	memberValue
	comma // or the end
)

type frame struct {
	role       role
	plan       *plan // may be nil
	expects    step
	read, kept int  // items so far, and those of them that were written out
	isWrapped  bool // of the whole text
}

func (f *frame) hasKeys() bool { return f.role == plainObject || f.role == wrapper || f.role == entry }

// Restore maps a whole text that the server wrote under c back to the grammar's own form.
func (c Constraint) Restore(text string) string {
	r := c.Restorer()
	return r.Add(text) + r.End()
}

// Restorer returns the same for one text that arrives in parts.
func (c Constraint) Restorer() *Restorer {
	return &Restorer{frames: []frame{{plan: c.plan, isWrapped: c.isWrapped}}, isOff: c.plan == nil && !c.isWrapped}
}

// Add takes more whole characters, and returns those that now follow in the restored text.
func (r *Restorer) Add(part string) string {
	if r.isOff {
		return part
	}
	r.out.Reset()
	for i := range len(part) {
		if r.take(part[i]) {
			continue
		}
		// What was dropped must not let the rest pass for valid, as in {"value":1}2 or {"a":null,}.
		gap := ","
		if r.frames[len(r.frames)-1].expects == comma && r.token == noToken {
			gap = " "
		}
		r.out.WriteString(gap + r.End() + part[i:])
		break
	}
	return r.out.String()
}

// End returns what was held back, once the server's text has ended.
func (r *Restorer) End() (held string) {
	held, r.key, r.isOff = string(r.key), nil, true
	return held
}

// take reports whether a byte fits.
func (r *Restorer) take(b byte) bool {
	f := &r.frames[len(r.frames)-1]
	switch r.token {
	case inKey, inString:
		r.continueString(b)
		return true
	case inDroppedNull:
		if b != r.restOfNull[0] {
			return false
		}
		if r.restOfNull = r.restOfNull[1:]; r.restOfNull == "" {
			r.token = noToken
		}
		return true
	case inScalar:
		if !jsonvalue.IsSpace(b) && !strings.ContainsRune(`,:[]{}"`, rune(b)) {
			r.out.WriteByte(b)
			return true
		}
		r.token = noToken
	}
	switch {
	case f.role == wholeText && f.read > 0:
		return false
	case jsonvalue.IsSpace(b):
	case f.expects == colon:
		f.expects = memberValue
		return b == ':'
	case f.expects == comma && b == ',':
		f.expects = nextItem
		return f.role != wrapper
	case (f.expects == comma || f.expects == firstItem) && (b == '}' || b == ']'):
		return f.role != wholeText && f.hasKeys() == (b == '}') && r.close(f)
	case f.expects == comma:
		return false
	case f.hasKeys() && f.expects != memberValue:
		if b != '"' {
			return false
		}
		r.token, r.key, f.expects = inKey, []byte{b}, colon
	default:
		return !strings.ContainsRune(",:]}", rune(b)) && r.beginItem(f, b)
	}
	return true
}

func (r *Restorer) continueString(b byte) {
	if r.token == inKey {
		r.key = append(r.key, b)
	} else {
		r.out.WriteByte(b)
	}
	if b == '"' && !r.inEscape {
		r.token = noToken
	}
	r.inEscape = b == '\\' && !r.inEscape
}

// beginItem takes the first byte of an item, or of a member's value.
func (r *Restorer) beginItem(f *frame, b byte) bool {
	var key string
	if f.hasKeys() {
		parsed, err := jsonvalue.Parse(string(r.key))
		if err != nil {
			return false
		}
		key = parsed.Text
	}
	if f.role == wrapper && key != valueKey {
		f.role = plainObject
		r.out.WriteByte('{')
	}
	inner, as := f.plan, plainObject
	switch f.role {
	case wholeText:
		if f.isWrapped {
			as = wrapper
		}
	case plainObject:
		member := f.plan.member(key)
		if member.dropsNull && b == 'n' {
			f.read, f.expects, r.key = f.read+1, comma, nil
			r.token, r.restOfNull = inDroppedNull, "ull"
			return true
		}
		inner = member.plan
		r.separate(f)
		r.out.WriteString(string(r.key) + ":")
	case plainArray:
		if inner != nil {
			inner = inner.item
		}
		r.separate(f)
	case entries:
		if as = entry; b != '{' {
			return false
		}
		r.separate(f)
	case entry:
		switch {
		case f.read == 0 && key == keyKey && b == '"':
		case f.read == 1 && key == valueKey:
			inner = inner.entry
			r.out.WriteByte(':')
		default:
			return false
		}
	}
	f.read, f.expects, r.key = f.read+1, comma, nil
	r.beginValue(b, inner, as)
	return true
}

func (p *plan) member(key string) memberPlan {
	if p == nil {
		return memberPlan{}
	}
	if m, ok := p.members[key]; ok {
		return m
	}
	return memberPlan{plan: p.entry}
}

func (r *Restorer) separate(f *frame) {
	if f.kept++; f.kept > 1 {
		r.out.WriteByte(',')
	}
}

// beginValue takes the first byte of a value. If that is an object, it has the given role.
func (r *Restorer) beginValue(b byte, p *plan, objectRole role) {
	switch {
	case b == '{':
		if r.frames = append(r.frames, frame{role: objectRole, plan: p}); objectRole != plainObject {
			return
		}
	case b == '[' && p != nil && p.entry != nil:
		r.frames, b = append(r.frames, frame{role: entries, plan: p}), '{'
	case b == '[':
		r.frames = append(r.frames, frame{role: plainArray, plan: p})
	case b == '"':
		r.token = inString
	default:
		r.token = inScalar
	}
	r.out.WriteByte(b)
}

func (r *Restorer) close(f *frame) bool {
	switch {
	case f.role == entry && f.read < 2:
		return false
	case f.role == wrapper && f.read == 0:
		r.out.WriteString("{}")
	case f.role == plainArray:
		r.out.WriteByte(']')
	case f.role == plainObject, f.role == entries:
		r.out.WriteByte('}')
	}
	r.frames = r.frames[:len(r.frames)-1]
	return true
}
