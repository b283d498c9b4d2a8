package specmachine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/specmachine"
)

// compile returns a catalog's grammar, and the grammar of its GBNF.
func compile(t *testing.T, c grammar.Catalog, opts ...grammar.Option) (spec, written *grammar.Grammar) {
	spec, err := grammar.Spec(c, opts...)
	require.NoError(t, err)
	written, err = grammar.GBNF(machine.Of(spec).Machine.(*specmachine.Machine).GBNF())
	require.NoError(t, err)
	return spec, written
}

func randomCatalog(r *rand.Rand, mostParams int) grammar.Catalog {
	names := []string{"a", "ab", "é", "b c", "#", "[x]", "a|b", "<t>", "中", "z'"}
	c := grammar.Catalog{Meta: []string{"none"}}
	for _, sim := range names[:1+r.IntN(3)] {
		var ops []grammar.Op
		for _, op := range names[:1+r.IntN(3)] {
			var params []grammar.Param
			for _, i := range r.Perm(len(names))[:r.IntN(mostParams+1)] {
				p := grammar.Param{Name: names[i]}
				switch kind := r.IntN(5); kind {
				case 0:
					p.Required = true
				case 1, 2:
					p.OneOf = fmt.Sprint("group", kind)
				}
				if r.IntN(2) == 0 {
					p.Min, p.Max = new(float64(r.IntN(3)-1)*5), new(50.0)
				}
				params = append(params, p)
			}
			ops = append(ops, grammar.Op{Name: op, Params: params})
		}
		c.Sims = append(c.Sims, grammar.Sim{Name: sim, Ops: ops})
	}
	return c
}

func nextBytes(g *grammar.Grammar, text string) (next []byte) {
	s := machine.Of(g).Machine.Start()
	machine.Feed(s, text)
	for b := range s.Next().All {
		if machine.Takes(s, []byte{b}) {
			next = append(next, b)
		}
	}
	return next
}

// walk returns a random complete text of g.
func walk(r *rand.Rand, g *grammar.Grammar) (text string) {
	for next := nextBytes(g, ""); next != nil; next = nextBytes(g, text) {
		text += string([]byte{next[r.IntN(len(next))]})
	}
	return text
}

func TestGBNFTakesTheSameBytesAsThePlainGrammar(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		spec, written := compile(t, randomCatalog(r, 6))
		for range 20 {
			text := walk(r, spec)
			for i := range len(text) + 1 {
				require.Equal(t, string(nextBytes(spec, text[:i])), string(nextBytes(written, text[:i])), "after %s", text[:i])
				require.Equal(t, spec.Status(text[:i]), written.Status(text[:i]), text[:i])
			}
		}
	}
}

var numbers = regexp.MustCompile(`:[-0-9][-0-9.e]*`)

func TestGBNFHasAllStrictSpecs(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		spec, written := compile(t, randomCatalog(r, 6), grammar.Strict())
		for range 20 {
			require.NoError(t, written.Check(walk(r, spec)))
		}
	}
}

func TestGBNFAddsToStrictSpecsOnlyNumbersOutOfRange(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 30 {
		spec, written := compile(t, randomCatalog(r, 10), grammar.Strict())
		for range 20 {
			text := walk(r, written)
			require.NoError(t, spec.Check(numbers.ReplaceAllString(text, ":7")), text)
		}
	}
}

func TestGBNFOfManyParametersHasTheirOrder(t *testing.T) {
	params := make([]grammar.Param, 100)
	for i := range params {
		params[i] = grammar.Param{Name: fmt.Sprint("p", i), Min: new(1.0)}
	}
	_, written := compile(t, grammar.Catalog{Sims: []grammar.Sim{{Name: "s", Ops: []grammar.Op{{Name: "o", Params: params}}}}}, grammar.Strict())
	assert.True(t, written.IsComplete(`{"sim":"s","op":"o","p3":1,"p99":2}`))
	assert.False(t, written.IsPrefix(`{"sim":"s","op":"o","p9":1,"p3"`))
	assert.False(t, written.IsPrefix(`{"sim":"s","op":"o","p3":-`))
}
