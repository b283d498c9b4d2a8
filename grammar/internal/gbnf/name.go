package gbnf

import (
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// This file tells names from what looks like them. In XGrammar a.b is a name and Token(1) is
// a macro, while in llama.cpp they are three items and two. The grammar's own rules decide.

const dottedNameChars = notation.NameChars + "."

// name reads the name of a rule, a macro with its arguments, or the dot for any character.
func (p *parser) name() rules.Expr {
	const longestDotted = 256 // or each dot of a long run would have all the rest looked at
	start, rest := p.Offset(), p.Rest()
	rest = rest[:min(len(rest), longestDotted)]
	if dotted := leadingName(rest); strings.Contains(dotted, ".") && p.defined()[dotted] {
		p.Take(dotted)
		return p.names.Use(dotted, start)
	}
	if p.Take(".") {
		return anyChar
	}
	name := p.While(notation.NameChars)
	if read := p.macro(name); read != nil && !p.defined()[name] {
		if p.Skip(); p.Sees("(") {
			return read()
		}
	}
	return p.names.Use(name, start)
}

// ambiguousNames returns the names that a source defines, if they have a dot or could be a macro's.
func ambiguousNames(source string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '\n' || r == '\r' }) {
		name := definedName(strings.TrimLeft(line, " \t"))
		if strings.Contains(name, ".") || new(parser).macro(name) != nil {
			names[name] = true
		}
	}
	return names
}

// definedName returns the name of the rule whose definition starts a text, or "".
func definedName(text string) string {
	name := leadingName(text)
	rest := text[len(name):]
	if strings.HasPrefix(rest, "[") {
		rest = rest[strings.IndexAny(rest, "]\r\n")+1:]
	}
	if strings.HasPrefix(strings.TrimLeft(rest, " \t"), "::=") {
		return name
	}
	return ""
}

func leadingName(text string) string {
	end := 0
	for end < len(text) && strings.IndexByte(dottedNameChars, text[end]) >= 0 {
		end++
	}
	return text[:end]
}
