package ebnf

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// What llama.cpp takes: it writes a repeat out, and follows the start of a rule by recursion.
const mostLlamaCount, mostLlamaDepth, mostLlamaVisits = 1999, 250, 10_000_000

// GBNF writes a grammar for llama.cpp. Counts that are too large for it are widened. The rules in e are changed.
func GBNF(e Expr) (string, error) {
	root := &Rule{e}
	prune(root)
	if err := removeLeftRecursion(root); err != nil {
		return "", err
	}
	rules := flatten(root, mostLlamaCount)
	switch depth, visits := measureStarts(rules); {
	case visits > mostLlamaVisits:
		return "", fmt.Errorf("its rules can start in more than %d ways, and llama.cpp would try each", mostLlamaVisits)
	case depth > mostLlamaDepth:
		return "", fmt.Errorf("more than %d of its rules start one within another", mostLlamaDepth)
	}
	return newWriter(rules).write()
}

// MostCount keeps the engines that write a repeat out within bounds.
const MostCount = 10_000

// EBNF writes a grammar for XGrammar, which llguidance reads alike. The rules in e are changed.
//
// llguidance makes a lexeme of each literal, and of each rule that leads neither to the root nor to
// a recursion. It takes the longest lexeme and never goes back, which loses texts. So a grammar
// without recursion is written as one lexeme, and any other as single characters.
func EBNF(e Expr) (string, error) {
	root := &Rule{e}
	prune(root)
	rules := flatten(root, MostCount)
	isRecursive := slices.ContainsFunc(components(rules, uses), func(group []*Rule) bool { return isCycle(group, uses) })
	if _, isLiteral := root.Body.(literal); !isRecursive && !isLiteral && !IsNothing(root.Body) {
		rules = slices.Insert(rules, 0, &Rule{root})
	}
	w := newWriter(rules)
	w.byChar = isRecursive
	return w.write()
}

// flatten gives each group and each long class a rule of its own, and returns all rules. llama.cpp
// multiplies the count of a group by the rules within it, but takes a name for one.
func flatten(root *Rule, mostCount int) []*Rule {
	const longClass = 8
	classes := map[string]*Rule{}
	named := func(e Expr) Expr {
		switch e.(type) {
		case sequence, choice, repeat:
			return &Rule{e}
		}
		return e
	}
	for _, r := range reachable(root) {
		r.Body = rewrite(rewrite(capped(r.Body, mostCount), inRuns), func(e Expr) Expr {
			switch e := e.(type) {
			case class:
				if key := e.spell(false); len(e) > longClass {
					if classes[key] == nil {
						classes[key] = &Rule{e}
					}
					return classes[key]
				}
			case repeat:
				if text, ok := e.part.(literal); ok && !isAtom(text) {
					return repeat{&Rule{text}, e.min, e.max}
				}
				return repeat{named(e.part), e.min, e.max}
			case sequence:
				for i, part := range e {
					if _, ok := part.(choice); ok {
						e[i] = named(part)
					}
				}
			}
			return e
		})
	}
	return reachable(root)
}

type writer struct {
	strings.Builder
	rules  []*Rule
	names  map[*Rule]string
	byChar bool // see [EBNF]
}

func newWriter(rules []*Rule) *writer {
	w := &writer{rules: rules, names: map[*Rule]string{}}
	for i, r := range rules {
		w.names[r] = fmt.Sprint("r", i)
	}
	w.names[rules[0]] = "root"
	return w
}

func (w *writer) write() (string, error) {
	if IsNothing(w.rules[0].Body) {
		return "", errors.New("it has no text without special tokens")
	}
	for _, r := range w.rules {
		w.WriteString(w.names[r] + " ::= ")
		w.expr(r.Body)
		if w.byChar && !isClassRule(r) && !slices.ContainsFunc(uses(r), func(used *Rule) bool { return !isClassRule(used) }) {
			w.WriteString(" empty")
		}
		w.WriteString("\n")
	}
	if w.byChar {
		// It is recursive, so no rule that uses it becomes a lexeme.
		w.WriteString(`empty ::= "" | empty` + "\n")
	}
	return w.String(), nil
}

func isClassRule(r *Rule) bool {
	_, ok := r.Body.(class)
	return ok
}

func (w *writer) expr(e Expr) {
	switch e := e.(type) {
	case *Rule:
		w.WriteString(w.names[e])
	case literal:
		w.literal(string(e))
	case class:
		w.WriteString(e.spell(false))
	case sequence:
		if len(e) == 0 {
			w.WriteString(`""`)
		}
		w.join(joinLiterals(e), " ")
	case choice:
		w.join(e, " | ")
	case repeat:
		w.expr(e.part)
		w.WriteString(quantifier(e))
	}
}

func (w *writer) join(parts []Expr, separator string) {
	for i, part := range parts {
		if i > 0 {
			w.WriteString(separator)
		}
		w.expr(part)
	}
}

func joinLiterals(parts sequence) (joined sequence) {
	var run strings.Builder
	for _, part := range parts {
		if text, ok := part.(literal); ok {
			run.WriteString(string(text))
			continue
		}
		if run.Len() > 0 {
			joined = append(joined, literal(run.String()))
			run.Reset()
		}
		joined = append(joined, part)
	}
	if run.Len() > 0 {
		joined = append(joined, literal(run.String()))
	}
	return joined
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// literal writes the control characters without a letter as classes, where their escapes are safe.
func (w *writer) literal(text string) {
	needsClass := func(r rune) bool { return r == unicode.MaxASCII || r < ' ' && !strings.ContainsRune("\n\r\t", r) }
	isOpen := false
	for i, r := range text {
		if isOpen && (w.byChar || needsClass(r)) {
			w.WriteString(`"`)
			isOpen = false
		}
		if i > 0 && !isOpen {
			w.WriteString(" ")
		}
		if needsClass(r) {
			w.WriteString(class{{Lo: r, Hi: r}}.spell(false))
			continue
		}
		if !isOpen {
			w.WriteString(`"`)
			isOpen = true
		}
		w.WriteString(literalEscapes.Replace(string(r)))
	}
	if isOpen {
		w.WriteString(`"`)
	}
}
