package template

// The library's whitespace control differs from Jinja's: a tag trims the nearest
// text even when other tags stand between, so "{% if x %}{{ y }}\n" loses its
// newline; "+" is unknown; and the source's final newline is kept. A model
// notices each such byte. So the trimming is done here, and the library gets a
// source made only of tags, in which text is a variable. Line numbers stay the
// same, for its errors.

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// textsVariable has the text between a rewritten template's tags.
const textsVariable = "flangeway_texts"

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

// rewrite returns the source for the library, and the texts that it refers to.
func rewrite(source string) (rewritten string, texts []any, err error) {
	source = strings.TrimSuffix(newlines.Replace(source), "\n")
	var out writer
	var previous tag
	for rest := source; rest != ""; {
		finder := tagStart
		if previous.keyword() == "raw" {
			finder = rawEnd
		}
		var next tag
		text, length := rest, len(rest)
		failed := func(err error) error {
			return fmt.Errorf("line %d: %w", 1+strings.Count(source[:len(source)-len(rest)+len(text)], "\n"), err)
		}
		if at := finder.FindStringIndex(rest); at != nil {
			var size int
			text = rest[:at[0]]
			if next, size, err = scanTag(rest[at[0]:]); err != nil {
				return "", nil, failed(err)
			}
			length = len(text) + size
		}

		if kept := trim(previous, text, next); kept != "" {
			fmt.Fprintf(&out, "{{ %s[%d] }}", textsVariable, len(texts))
			texts = append(texts, kept)
		}
		out.writeLines(text)
		if err := out.writeTag(next); err != nil {
			return "", nil, failed(err)
		}
		previous, rest = next, rest[length:]
	}
	return out.String(), texts, nil
}

// scanTag reads the tag that begins source.
func scanTag(source string) (t tag, size int, err error) {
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
			return t, i + len(closer), nil
		case t.kind == '#':
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return tag{}, 0, fmt.Errorf("brackets nest more than %d deep", maxDepth)
			}
		case (c == ')' || c == ']' || c == '}') && depth > 0:
			depth--
		}
	}
	return tag{}, 0, fmt.Errorf("%s is never closed", source[:2])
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
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	case next.isBlock() && next.before != '+':
		lineStart := strings.LastIndexByte(text, '\n') + 1
		if (lineStart > 0 || previous.kind == 0) && strings.TrimSpace(text[lineStart:]) == "" {
			text = text[:lineStart]
		}
	}
	switch {
	case previous.after == '-':
		return strings.TrimLeftFunc(text, unicode.IsSpace)
	case previous.isBlock() && previous.after != '+' && previous.keyword() != "raw":
		return strings.TrimPrefix(text, "\n")
	}
	return text
}
