package toolform

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/arguments"
)

// A Parser takes apart the replies of one set. It is safe for concurrent use.
type Parser struct {
	form Form
	layout
	tools []spelledTool // the longest names first
}

type spelledTool struct {
	Tool
	spelling string
}

// Parser returns the inverse of the grammar that [Form.Rules] makes.
func (f Form) Parser(tools []Tool) *Parser {
	p := &Parser{form: f, layout: f.layout()}
	for _, t := range tools {
		p.tools = append(p.tools, spelledTool{t, f.spellName(t.Name)})
	}
	slices.SortFunc(p.tools, func(a, b spelledTool) int { return cmp.Compare(len(b.spelling), len(a.spelling)) })
	return p
}

// The ways for a reading to stop early.
var (
	errShort    = arguments.ErrShort
	errMismatch = errors.New("the calls cannot be told apart from their markers")
)

// Parse reads a text that is complete under the grammar.
func (p *Parser) Parse(text string) (Reply, error) {
	r := reading{Parser: p, rest: text}
	err := r.read()
	return r.reply, err
}

// ParsePrefix reads the start of a text. It returns what no continuation takes back: the calls that
// have ended, and the one under way with the start of its arguments' JSON, once its name is certain.
func (p *Parser) ParsePrefix(text string) (Reply, Call) {
	r := reading{Parser: p, rest: text, isPrefix: true}
	if err := r.read(); err != nil && err != errShort {
		return r.reply, Call{}
	}
	return r.reply, r.underWay
}

// A Progress says how far the start of a reply has come.
type Progress struct {
	Thinking bool   // it is within its thought
	Words    int    // the length of its words, with the marker that opens them
	Calling  bool   // its calls have begun
	Ended    int    // how many of them have
	Callee   string // the tool of the one under way, once no other is possible
}

// Progress reads the start of a text that follows the grammar. It knows a name sooner than [Parser.ParsePrefix].
func (p *Parser) Progress(text string) Progress {
	r := reading{Parser: p, rest: text, isPrefix: true}
	_ = r.read() // the text may end anywhere
	return Progress{r.thinking, len(r.opener) + len(r.reply.Text), r.calling || r.reply.Calls != nil, len(r.reply.Calls), r.callee}
}

// A reading goes through one text.
type reading struct {
	*Parser
	rest              string
	isPrefix          bool
	reply             Reply
	underWay          Call
	thinking, calling bool
	opener, callee    string
}

func (r *reading) read() error {
	if err := r.thought(); err != nil {
		return err
	}
	if callsFollow, err := r.words(); err != nil || !callsFollow {
		return err
	}
	r.calling = r.form.Answer.Open == "" // or else the text may yet turn out to open an answer
	for before := r.open; ; before = r.between {
		if err := r.markup(before); err != nil {
			return err
		}
		if err := r.call(); err != nil {
			return err
		}
		if end := *r; end.markup(r.close) == nil && trim(end.rest) == "" {
			return nil
		}
	}
}

func (r *reading) thought() error {
	t := r.form.Thought
	if t.State == Closed {
		return nil
	}
	switch err := r.try(piece(t.Open)); {
	case err == errShort && r.isPrefix:
		return err
	case err != nil && t.State == Unopened:
		return nil
	case err != nil && t.State == PerhapsOpen:
		before, _, isClosed := strings.Cut(r.rest, t.Close)
		if r.trigger != "" && strings.Contains(before, r.trigger) || r.trigger == "" && startsAsJSON(before) {
			return nil
		}
		if !isClosed && r.isPrefix {
			return errShort
		} else if !isClosed {
			return nil
		}
	}
	r.thinking = !strings.Contains(r.rest, t.Close)
	return r.block(t.Block, &r.reply.Reasoning)
}

func startsAsJSON(text string) bool { return strings.IndexAny(trim(text), jsonStarts) == 0 }

// words reads up to the calls.
func (r *reading) words() (callsFollow bool, err error) {
	if r.trigger != "" {
		return r.until(r.trigger, &r.reply.Text), nil
	}
	f := r.form
	switch err := r.tryOpen(f.Lead); {
	case err == nil:
		return true, r.markup([]piece{gap})
	case err == errShort && r.isPrefix:
		return false, err
	}
	if f.Answer.Open == "" && !startsAsJSON(r.rest) {
		r.reply.Text = trim(r.rest)
		return false, nil
	}
	if r.tryOpen(f.Answer.Open) == nil {
		r.opener = f.Answer.Open
		r.until(f.Answer.Close, &r.reply.Text)
		return false, nil
	}
	if r.tryOpen(f.Preamble.Open) == nil {
		r.opener = f.Preamble.Open
		if err := r.block(f.Preamble, &r.reply.Text); err != nil {
			return false, err
		}
	}
	return true, r.markup([]piece{gap})
}

// block reads one whose opener has been read.
func (r *reading) block(b Block, text *string) error {
	if !r.until(b.Close, text) {
		return errShort
	}
	r.rest = r.rest[len(b.Close):]
	return r.markup(split(b.Then))
}

// until reads free text, and reports whether the marker follows it.
func (r *reading) until(marker string, text *string) bool {
	end := strings.Index(r.rest, marker)
	found := end >= 0 && marker != ""
	if !found {
		if end = len(r.rest); r.isPrefix {
			end -= arguments.Overlap(r.rest, marker)
		}
	}
	*text, r.rest = trim(r.rest[:end]), r.rest[end:]
	return found
}

// tryOpen is try for a marker that a form may lack.
func (r *reading) tryOpen(marker string) error {
	if marker == "" {
		return errMismatch
	}
	return r.try(split(marker)...)
}

// try reads whitespace and some markup, or else nothing.
func (r *reading) try(pieces ...piece) error {
	ahead := *r
	err := ahead.markup(append([]piece{gap}, pieces...))
	if err == nil {
		*r = ahead
	}
	return err
}

func (r *reading) markup(pieces []piece) error {
	for _, p := range pieces {
		if err := r.piece(p, new(Call)); err != nil {
			return err
		}
	}
	return nil
}

// piece reads one that is the same for every tool.
func (r *reading) piece(p piece, call *Call) error {
	run := func(chars string) (text string) {
		rest := strings.TrimLeft(r.rest, chars)
		text, r.rest = r.rest[:len(r.rest)-len(rest)], rest
		return text
	}
	switch p {
	case gap:
		run(spaceChars)
	case indexSlot:
		run(digitChars)
	case idSlot:
		call.ID = run(idChars)
	default:
		return r.literal(string(p))
	}
	return nil
}

func (r *reading) literal(text string) error {
	rest, found := strings.CutPrefix(r.rest, text)
	switch {
	case found:
		r.rest = rest
		return nil
	case strings.HasPrefix(text, r.rest):
		return errShort
	}
	return errMismatch
}

// call tries each way to write one, with each tool whose name stands there.
func (r *reading) call() (err error) {
	var candidates []Call // that the text ends within
	var callees []string  // their tools
	for _, pieces := range r.calls {
		named, start := slices.Index(pieces, nameSlot), *r
		var begun Call
		if start.pieces(pieces[:named], spelledTool{}, &begun) != nil {
			continue
		}
		for _, t := range r.tools {
			ahead, call := start, begun
			switch failure := ahead.pieces(pieces[named:], t, &call); failure {
			case nil:
				r.rest, r.reply.Calls = ahead.rest, append(r.reply.Calls, call)
				return nil
			case errShort:
				candidates, callees = append(candidates, call), append(callees, t.Name)
			case errMismatch:
			default:
				err = failure
			}
		}
	}
	if len(candidates) == 0 {
		return cmp.Or(err, errMismatch)
	}
	if r.calling = true; len(slices.Compact(callees)) == 1 {
		r.callee = callees[0]
	}
	if first := candidates[0]; !slices.ContainsFunc(candidates, func(c Call) bool { return c.Name != first.Name }) {
		r.underWay = Call{Name: first.Name, Arguments: first.Arguments}
	}
	return errShort
}

// pieces reads a part of a call. The call gets its name where its arguments start.
func (r *reading) pieces(pieces []piece, t spelledTool, call *Call) (err error) {
	for i := 0; i < len(pieces) && err == nil; i++ {
		switch pieces[i] {
		case nameSlot:
			err = r.literal(t.spelling)
		case argumentsSlot:
			var json string
			json, r.rest, err = arguments.Read(r.form.Style, t.Arguments, r.rest)
			if errors.Is(err, arguments.ErrMismatch) {
				return errMismatch
			}
			call.Name, call.Arguments = t.Name, []byte(json)
		default:
			err = r.piece(pieces[i], call)
		}
	}
	return err
}
