package ebnf

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Regexp writes an expression without rules, which matches something, as a regular expression without anchors.
func Regexp(e Expr) string { return regexpWriter{}.write(e) }

// ASCIIRegexp is [Regexp] with \u{…} for what lies beyond ASCII.
func ASCIIRegexp(e Expr) string { return regexpWriter{asciiOnly: true}.write(e) }

type regexpWriter struct{ asciiOnly bool }

func (w regexpWriter) write(e Expr) string {
	var text strings.Builder
	w.append(&text, e)
	return text.String()
}

func (w regexpWriter) append(text *strings.Builder, e Expr) {
	switch e := e.(type) {
	case literal:
		for _, r := range e {
			text.WriteString(w.char(r))
		}
	case class:
		text.WriteString(e.spell(w.asciiOnly))
	case sequence:
		for _, part := range e {
			w.append(text, part)
		}
	case choice:
		before := "("
		for _, part := range e {
			text.WriteString(before)
			w.append(text, part)
			before = "|"
		}
		text.WriteString(")")
	case repeat:
		if isAtom(e.part) {
			w.append(text, e.part)
		} else {
			w.append(text, choice{e.part})
		}
		text.WriteString(quantifier(e))
	}
}

func isAtom(e Expr) bool {
	switch e := e.(type) {
	case literal:
		return utf8.RuneCountInString(string(e)) == 1
	case class, choice:
		return true
	}
	return false
}

// char puts all but plain ASCII in a class, the one place where llama.cpp reads any character rightly.
func (w regexpWriter) char(r rune) string {
	switch {
	case r == '^':
		return `\^`
	case r < ' ' || r >= unicode.MaxASCII || strings.ContainsRune(`\.+*?()|[]{}$"`, r):
		return class{{Lo: r, Hi: r}}.spell(w.asciiOnly)
	}
	return string(r)
}
