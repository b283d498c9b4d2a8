package template

// The library's whitespace control differs from Jinja's: a tag trims the nearest
// text even when other tags stand between, so "{% if x %}{{ y }}\n" loses its
// newline; "+" is unknown; and the source's final newline is kept. A model
// notices each such byte. So the trimming is done here, and the library gets a
// source made only of tags, in which text is a constant.

import (
	"regexp"
	"strings"
)

var (
	tagStart = regexp.MustCompile(`\{[{%#]`)
	rawEnd   = regexp.MustCompile(`\{%[-+]?\s*endraw\s*[-+]?%\}`)
	keyword  = regexp.MustCompile(`^\w*`)
	newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// A tag is an expression, a statement or a comment.
type tag struct {
	kind          byte // its second character: '{', '%' or '#'; 0 for an end of the source
	before, after byte // its whitespace control: '-', '+' or 0
	body          string
}

// isBlock reports whether trim_blocks and lstrip_blocks apply.
func (t tag) isBlock() bool { return t.kind == '%' || t.kind == '#' }

func (t tag) keyword() string {
	if t.kind != '%' {
		return ""
	}
	return keyword.FindString(strings.TrimSpace(t.body))
}

// rewrite returns the source for the library.
func (w *writer) rewrite(source string) string {
	rest := strings.TrimSuffix(newlines.Replace(source), "\n")
	w.line, w.open = 1, []*block{{}}
	var previous tag
	for rest != "" {
		finder := tagStart
		if previous.keyword() == "raw" {
			finder = rawEnd
		}
		var next tag
		text, size := rest, 0
		if at := finder.FindStringIndex(rest); at != nil {
			text = rest[:at[0]]
			w.line += strings.Count(text, "\n")
			next, size = scanTag(rest[len(text):])
		} else if finder == rawEnd {
			panic(fault("raw is never closed"))
		}
		w.writeText(trim(previous, text, next))
		w.writeTag(next)
		w.line += strings.Count(next.body, "\n")
		previous, rest = next, rest[len(text)+size:]
	}
	return w.finish()
}

// scanTag reads the tag that begins source.
func scanTag(source string) (t tag, size int) {
	t.kind = source[1]
	closer := string(t.kind) + "}"
	if t.kind == '{' {
		closer = "}}"
	}
	var quote byte
	depth := 0
	for i := 2; i < len(source); i++ {
		switch c := source[i]; {
		case quote != 0:
			if c == '\\' {
				i++
			} else if c == quote {
				quote = 0
			}
		case depth == 0 && strings.HasPrefix(source[i:], closer):
			t.setBody(source[2:i])
			return t, i + len(closer)
		case t.kind == '#':
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[' || c == '{':
			if depth++; depth > maxDepth {
				panic(faultf("brackets nest more than %d deep", maxDepth))
			}
		case (c == ')' || c == ']' || c == '}') && depth > 0:
			depth--
		}
	}
	panic(faultf("%s is never closed", source[:2]))
}

func (t *tag) setBody(body string) {
	if body != "" && (body[0] == '-' || body[0] == '+') {
		t.before, body = body[0], body[1:]
	}
	if last := len(body) - 1; last >= 0 && (body[last] == '-' || body[last] == '+') {
		t.after, body = body[last], body[:last]
	}
	t.body = body
}

// trim applies whitespace control to the text between two tags.
func trim(previous tag, text string, next tag) string {
	switch {
	case next.before == '-':
		text = strings.TrimRightFunc(text, isSpace)
	case next.isBlock() && next.before != '+':
		lineStart := strings.LastIndexByte(text, '\n') + 1
		if (lineStart > 0 || previous.kind == 0) && strings.TrimFunc(text[lineStart:], isSpace) == "" {
			text = text[:lineStart]
		}
	}
	switch {
	case previous.after == '-':
		return strings.TrimLeftFunc(text, isSpace)
	case previous.isBlock() && previous.after != '+' && previous.keyword() != "raw":
		return strings.TrimPrefix(text, "\n")
	}
	return text
}
