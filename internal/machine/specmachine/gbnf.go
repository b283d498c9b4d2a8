package specmachine

import (
	"fmt"
	"slices"
	"strings"
)

// mostUnordered is how many parameters of an op may come in any order in GBNF, counting a
// group as one. "None twice" takes a rule for each subset of them.
const mostUnordered = 6

// GBNF writes the machine's specs for another engine, in what llama.cpp, XGrammar and
// llguidance all read: one line to a rule, and no left recursion.
//
// It differs from the machine in two ways. Of a number's range it knows only whether a
// minus sign fits. And an op with many parameters takes them in one order only.
func (m *Machine) GBNF() string {
	w := &gbnfWriter{written: map[string]bool{}}
	var specs []string
	for i, o := range m.source {
		specs = append(specs, literal(o.head())+" "+w.params(fmt.Sprintf("op%d", i), slots(o.Params)))
	}
	return "root ::= " + strings.Join(specs, " | ") + "\n" + w.rules.String()
}

type gbnfWriter struct {
	rules   strings.Builder
	written map[string]bool
}

// rule returns name, and defines it by body if that has not been done.
func (w *gbnfWriter) rule(name string, body func() string) string {
	if !w.written[name] {
		w.written[name] = true
		text := body()
		fmt.Fprintf(&w.rules, "%s ::= %s\n", name, text)
	}
	return name
}

// A slot is a parameter, or a group of them. It is filled at most once.
type slot []Param

func (s slot) isNeeded() bool { return s[0].isNeeded() }

func slots(params []Param) (all []slot) {
	groups := map[string]int{}
	for _, p := range params {
		if i, ok := groups[p.Group]; ok && p.Group != "" {
			all[i] = append(all[i], p)
		} else {
			groups[p.Group], all = len(all), append(all, slot{p})
		}
	}
	return all
}

// params returns what follows an op's head.
func (w *gbnfWriter) params(op string, slots []slot) string {
	if 0 < len(slots) && len(slots) <= mostUnordered {
		return w.unordered(op, slots, 0)
	}
	var text string
	for _, s := range slots {
		if text += w.slot(s); !s.isNeeded() {
			text += "?"
		}
		text += " "
	}
	return text + literal("}")
}

// unordered returns the rule for the rest of a spec, once a set of slots is filled.
func (w *gbnfWriter) unordered(op string, slots []slot, filled uint) string {
	return w.rule(fmt.Sprintf("%s-%d", op, filled), func() string {
		var ways []string
		mayEnd := true
		for i, s := range slots {
			if filled&(1<<i) == 0 {
				ways = append(ways, w.slot(s)+" "+w.unordered(op, slots, filled|1<<i))
				mayEnd = mayEnd && !s.isNeeded()
			}
		}
		if mayEnd {
			ways = append(ways, literal("}"))
		}
		return strings.Join(ways, " | ")
	})
}

func (w *gbnfWriter) slot(s slot) string {
	var ways []string
	for _, p := range s {
		ways = append(ways, literal(p.key())+" "+w.number(p))
	}
	return "(" + strings.Join(ways, " | ") + ")"
}

func (w *gbnfWriter) number(p Param) string {
	if _, signed := (number{}).step('-', p.Numbers); !signed {
		return w.rule("unsigned", func() string { return w.numberAfter(number{}, "0123456789") })
	}
	return w.rule("number", func() string { return w.numberAfter(number{}, numberAlphabet) })
}

const numberAlphabet = "-.0123456789e"

// numberAfter returns the ways for n to go on with one of some bytes. Each state of the
// number's automaton, which is its last part and its length, becomes a rule.
func (w *gbnfWriter) numberAfter(n number, bytes string) string {
	var rules []string
	leadTo := map[string]string{} // the bytes that lead to each rule
	for _, b := range []byte(bytes) {
		next, ok := n.step(b, nil)
		if !ok {
			continue
		}
		var rule string
		if rest := fmt.Sprintf("number-%d-%d", next.last, next.length); next.goesOn() {
			rule = " " + w.rule(rest, func() string { return w.numberAfter(next, numberAlphabet) })
			if next.ends(nil) {
				rule += "?"
			}
		}
		if leadTo[rule] += string(b); !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	for i, rule := range rules {
		if first := leadTo[rule]; len(first) == 1 {
			rules[i] = literal(first) + rule
		} else {
			rules[i] = fmt.Sprintf("[%c-%c]%s", first[0], first[len(first)-1], rule) // only digits share a rule
		}
	}
	return strings.Join(rules, " | ")
}

func (n number) goesOn() bool {
	return slices.ContainsFunc([]byte(numberAlphabet), func(b byte) bool {
		_, ok := n.step(b, nil)
		return ok
	})
}

// literal quotes a part of a spec, which has no backslash and no control character.
func literal(text string) string { return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"` }
