package regex

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Unbounded stands for no upper bound on a length or a count.
const Unbounded = math.MaxInt32

// A Pattern is a set of strings. It is immutable.
type Pattern struct {
	key   string // equal keys mean equal sets, which then share an automaton
	name  string // for error messages
	op    patternOp
	root  *node      // of a tree
	args  []*Pattern // of the other ops
	size  int        // of its nodes, with those that are shared written out
	plain bool       // see IsPlain
	pool  *Pool      // that parsed it, or that of the trusted patterns, if any
}

type patternOp byte

const (
	tree patternOp = iota // the strings that root matches from end to end
	intersection
	union
	complement
)

// And returns the strings that are in all patterns: every string, for none.
func And(patterns ...*Pattern) *Pattern { return combine(intersection, patterns) }

// Or returns the strings that are in any of the patterns.
func Or(patterns ...*Pattern) *Pattern { return combine(union, patterns) }

// Not returns the strings that are not in p.
func Not(p *Pattern) *Pattern { return combine(complement, []*Pattern{p}) }

func combine(op patternOp, args []*Pattern) *Pattern {
	if len(args) == 1 && op != complement {
		return args[0]
	}
	return &Pattern{key: keyOf(strconv.Itoa(int(op)), args), op: op, args: args, size: sizeOf(args)}
}

// keyOf writes each part's key after its length, so that different parts cannot run together.
func keyOf(op string, args []*Pattern) string {
	var key strings.Builder
	key.WriteString(op)
	for _, arg := range args {
		key.WriteString(strconv.Itoa(len(arg.key)) + ":" + arg.key)
	}
	return digest(key.String())
}

// digest keeps keys short, however often a pattern is made part of another.
func digest(key string) string {
	const longest = 256
	if len(key) <= longest {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return "#" + string(sum[:])
}

// abridge does the same for names.
func abridge(name string) string {
	const longest = 1000
	if len(name) <= longest {
		return name
	}
	return strings.ToValidUTF8(name[:longest], "") + "…"
}

// sizeOf returns the size of a pattern that has these parts.
func sizeOf(parts []*Pattern) int {
	size := int64(1)
	for _, part := range parts {
		size += int64(part.size)
	}
	return int(clamp(size))
}

// The values of fromTree's argument plain.
const isPlain, notPlain = true, false

// fromTree returns the pattern of a tree in which no inner node is shared.
func fromTree(root *node, key, name string, plain bool) *Pattern {
	return &Pattern{key: digest(key), name: abridge(name), root: root, size: root.size(), plain: plain}
}

// Literals returns the set of exactly these strings.
func Literals(texts []string) *Pattern {
	choices := make([]*node, len(texts))
	for i, text := range texts {
		choices[i] = literal(text)
	}
	return fromTree(choice(choices...), fmt.Sprintf("L%q", texts), "a listed string", notPlain)
}

// Equal reports whether two patterns were written alike.
func (p *Pattern) Equal(q *Pattern) bool { return p.key == q.key }

// Named returns p under a name that is shorter than its source.
func (p *Pattern) Named(name string) *Pattern {
	named := *p
	named.name = abridge(name)
	named.key = keyOf("N"+strconv.Quote(named.name), []*Pattern{p})
	return &named
}

// String describes the pattern for an error message.
func (p *Pattern) String() string {
	if p.name != "" {
		return p.name
	}
	names := make([]string, len(p.args))
	for i, arg := range p.args {
		names[i] = arg.String()
		if arg.name == "" && len(arg.args) > 1 {
			names[i] = "(" + names[i] + ")"
		}
	}
	switch p.op {
	case intersection:
		return abridge(strings.Join(names, " and "))
	case union:
		return abridge(strings.Join(names, " or "))
	}
	return "not " + names[0]
}
