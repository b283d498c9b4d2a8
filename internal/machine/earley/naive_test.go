package earley_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

const alphabet = "abc"

// A language is the texts of an expression, each cut to longest+1 bytes. That is finite,
// and still says which short texts are complete and which are prefixes.
type language map[string]bool

const longest = 4

func concat(a, b language) language {
	both := language{}
	var cut [longest + 2]language // b's texts, cut to each length
	for room := range cut {
		cut[room] = language{}
		for y := range b {
			cut[room][y[:min(len(y), room)]] = true
		}
	}
	for x := range a {
		for y := range cut[longest+1-len(x)] {
			both[x+y] = true
		}
	}
	return both
}

// naive finds the languages of rules by applying their definitions until nothing is new.
type naive map[*rules.Rule]language

func languages(all []*rules.Rule) naive {
	n := naive{}
	for grew := true; grew; {
		grew = false
		for _, r := range all {
			texts := n.of(r.Body)
			grew = grew || len(texts) > len(n[r])
			n[r] = texts
		}
	}
	return n
}

func (n naive) of(e rules.Expr) language {
	texts := language{}
	switch e := e.(type) {
	case *rules.Rule:
		return n[e]
	case rules.Literal:
		texts[string(e)] = true
	case rules.Pattern:
		for _, r := range alphabet {
			if ok, _ := e.Match(new(machine.Meter), string(r)); ok {
				texts[string(r)] = true
			}
		}
	case rules.Choice:
		for _, part := range e {
			maps.Copy(texts, n.of(part))
		}
	case rules.Sequence:
		texts[""] = true
		for _, part := range e {
			texts = concat(texts, n.of(part))
		}
	case rules.Repeat:
		part, rounds := n.of(e.Part), language{"": true}
		for count := 0; count <= min(e.Max, e.Min+longest+1); count++ {
			if count >= e.Min {
				maps.Copy(texts, rounds)
			}
			rounds = concat(rounds, part)
		}
	}
	return texts
}

// randomRules returns a few rules that refer to each other freely. The first is the root.
func randomRules(random *rand.Rand) []*rules.Rule {
	all := make([]*rules.Rule, 1+random.IntN(4))
	for i := range all {
		all[i] = &rules.Rule{Name: fmt.Sprint("r", i)}
	}
	var expr func(depth int) rules.Expr
	some := func(depth, least int) []rules.Expr {
		parts := make([]rules.Expr, least+random.IntN(2))
		for i := range parts {
			parts[i] = expr(depth - 1)
		}
		return parts
	}
	expr = func(depth int) rules.Expr {
		switch kind := random.IntN(4 + 4*min(depth, 1)); kind {
		case 0:
			return rules.Literal([]string{"", "a", "b", "c", "ab", "a"}[random.IntN(6)])
		case 1:
			return rules.Pattern{Pattern: regex.Class([]regex.Range{{Lo: 'a' + random.Int32N(2), Hi: 'b' + random.Int32N(2)}}, false)}
		case 2, 3:
			return all[random.IntN(len(all))]
		case 4:
			return rules.Choice(some(depth, 2))
		case 5:
			least := random.IntN(3)
			return rules.Repeat{Part: expr(depth - 1), Min: least, Max: []int{least, least + 1, least + 2, rules.Unbounded}[random.IntN(4)]}
		}
		return rules.Sequence(some(depth, 2))
	}
	for _, r := range all {
		r.Body = rules.Choice(some(3, 2))
	}
	return all
}

func show(all []*rules.Rule) string {
	var write func(e rules.Expr) string
	list := func(parts []rules.Expr, separator string) string {
		var written []string
		for _, part := range parts {
			written = append(written, write(part))
		}
		return "(" + strings.Join(written, separator) + ")"
	}
	write = func(e rules.Expr) string {
		switch e := e.(type) {
		case *rules.Rule:
			return e.Name
		case rules.Choice:
			return list(e, " | ")
		case rules.Sequence:
			return list(e, " ")
		case rules.Repeat:
			return fmt.Sprintf("%s{%d,%d}", write(e.Part), e.Min, e.Max)
		}
		return fmt.Sprintf("%q", e)
	}
	var text string
	for _, r := range all {
		text += r.Name + " ::= " + write(r.Body) + "\n"
	}
	return text
}
