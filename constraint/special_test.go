package constraint_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// A speller has a small vocabulary whose tokens go by their spellings.
type speller struct {
	*testing.T
	v         *constraint.Vocabulary
	spellings []string
}

func newSpeller(t *testing.T, ordinary []string, special ...string) speller {
	s := speller{T: t, spellings: slices.Concat(ordinary, special, []string{"<end>"})}
	pieces, names := make([][]byte, len(s.spellings)), map[string]int{}
	for token, spelling := range s.spellings {
		if token < len(ordinary) {
			pieces[token] = []byte(spelling)
		} else {
			names[spelling] = token
		}
	}
	v, err := constraint.NewVocabulary(pieces, len(pieces)-1)
	require.NoError(t, err)
	s.v, err = v.WithSpecialTokens(names)
	require.NoError(t, err)
	return s
}

func (s speller) spell(tokens []int) (spellings []string) {
	for _, token := range tokens {
		spellings = append(spellings, s.spellings[token])
	}
	return spellings
}

func (s speller) after(g *grammar.Grammar, tokens ...string) *constraint.Matcher {
	m := start(s.T, g, s.v)
	for _, token := range tokens {
		require.NoError(s, m.Accept(slices.Index(s.spellings, token)))
	}
	return m
}

// allowed also checks that Accept agrees with the mask.
func (s speller) allowed(g *grammar.Grammar, tokens ...string) []string {
	m, mask := s.after(g, tokens...), s.v.NewMask()
	require.NoError(s, m.Fill(mask))
	for token, spelling := range s.spellings {
		assert.Equal(s, mask.Has(token), m.Clone().Accept(token) == nil, "%q after %q", spelling, tokens)
	}
	return s.spell(slices.Collect(mask.All))
}

func TestASpecialTokenIsNotItsSpelling(t *testing.T) {
	s := newSpeller(t, []string{"a", "<", "x>", "a<"}, "<x>", "<y>")
	g := composed(t, grammar.Literal("a"), grammar.Choice(grammar.Special("<x>"), grammar.Literal("aa")), grammar.Special("<y>"))
	assert.Equal(t, []string{"a"}, s.allowed(g))
	assert.Equal(t, []string{"a", "<x>"}, s.allowed(g, "a"))
	assert.Equal(t, []string{"<y>"}, s.allowed(g, "a", "<x>"))
	assert.Equal(t, []string{"<end>"}, s.allowed(g, "a", "<x>", "<y>"))
	assert.True(t, g.IsComplete("a<x><y>"))

	assert.Equal(t, "a", string(s.after(g).Forced()), "a token is a choice too")
	completion, err := s.after(g).Completion(3)
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "<x>", "<y>"}, s.spell(completion))
}

func TestATokenThatTheVocabularyLacksIsAnError(t *testing.T) {
	s := newSpeller(t, []string{"<", "x>"})
	_, err := constraint.New(composed(t, grammar.Special("<x>")), s.v)
	assert.EqualError(t, err, "constraint: the grammar names the token <x>, which the vocabulary does not have")
	g, err := grammar.GBNF(`root ::= <[3]>`)
	require.NoError(t, err)
	_, err = constraint.New(g, s.v)
	assert.EqualError(t, err, "constraint: the grammar names token 3, and the vocabulary has 3 tokens")
}

func TestAGrammarCanNameAnEndToken(t *testing.T) {
	s := newSpeller(t, []string{"a"})
	g := composed(t, grammar.Literal("a"), grammar.Special("<end>"), grammar.Literal("a"))
	assert.Equal(t, []string{"a"}, s.allowed(g))
	assert.Equal(t, []string{"<end>"}, s.allowed(g, "a"))
	assert.False(t, s.after(g, "a", "<end>").Done())
	assert.True(t, s.after(g, "a", "<end>", "a").Done())
}

func TestTokenReferencesReachOrdinaryTokens(t *testing.T) {
	s := newSpeller(t, []string{"a", "b", "</think>"}, "<think>", "<pad>")
	g, err := grammar.GBNF(`root ::= <think> (!</think>)* </think> <[1]> "a"`)
	require.NoError(t, err)
	assert.Equal(t, []string{"<think>"}, s.allowed(g))
	assert.Equal(t, []string{"a", "b", "</think>"}, s.allowed(g, "<think>", "b"))
	assert.Equal(t, []string{"b"}, s.allowed(g, "<think>", "b", "</think>"))
	assert.True(t, s.after(g, "<think>", "</think>", "b", "a").Done())
}

func TestANamedOrdinaryTokenIsNotAlsoText(t *testing.T) {
	s := newSpeller(t, []string{"a", "7", "</think>"})
	g := composed(t, regexpGrammar(t, `.*`), grammar.Special("</think>"), grammar.Literal("7"))
	assert.Equal(t, []string{"7"}, s.allowed(g, "a", "</think>"))
}

func TestReasoning(t *testing.T) {
	ordinary := []string{"so", "</", "think", ">", ">7", "7", "\xc3", "\xa9", "\xa9so", "\xa9</"}
	free := []string{"so", "</", "think", ">", ">7", "7", "\xc3"}
	reasoning := func(budget int) *grammar.Grammar {
		g, err := grammar.Reasoning("</think>", budget, schemaGrammar(t, `{"const":7}`))
		require.NoError(t, err)
		return g
	}
	t.Run("a marker of several tokens", func(t *testing.T) {
		s := newSpeller(t, ordinary, "<pad>")
		assert.Equal(t, free, s.allowed(reasoning(grammar.Unbounded), "so", "</", "think"))
		assert.Equal(t, []string{"7"}, s.allowed(reasoning(grammar.Unbounded), "so", "</", "think", ">"))
		assert.True(t, s.after(reasoning(grammar.Unbounded), "</", "</", "think", ">7").Complete())
	})
	t.Run("a marker that is a special token", func(t *testing.T) {
		s := newSpeller(t, ordinary, "</think>")
		assert.Equal(t, append(free, "</think>"), s.allowed(reasoning(grammar.Unbounded), "so"))
		assert.Equal(t, []string{"7"}, s.allowed(reasoning(grammar.Unbounded), "so", "</think>"))
		assert.Equal(t, []string{"</think>"}, s.allowed(reasoning(1), "so"), "a spent budget leaves only the token")
		assert.Equal(t, []string{"think", "</think>"}, s.allowed(reasoning(1), "</"))
	})
	t.Run("an opening tag that is a special token", func(t *testing.T) {
		s := newSpeller(t, ordinary, "<think>", "</think>")
		assert.Equal(t, append(free, "<think>", "</think>"), s.allowed(reasoning(2)))
		assert.Equal(t, append(free, "</think>"), s.allowed(reasoning(2), "<think>", "so"))
		assert.Equal(t, []string{"</", "</think>"}, s.allowed(reasoning(0), "<think>"))
	})
	t.Run("each block has its own budget", func(t *testing.T) {
		s := newSpeller(t, ordinary)
		g, err := grammar.Reasoning(">", 5, reasoning(2))
		require.NoError(t, err)
		assert.Equal(t, free, s.allowed(g, "so", "so", "so", ">", "so"))
		assert.Equal(t, []string{"</"}, s.allowed(g, "so", "so", "so", ">", "so", "so"))
	})
	t.Run("a budget", func(t *testing.T) {
		s, g := newSpeller(t, ordinary), reasoning(2)
		assert.Equal(t, free, s.allowed(g, "so"))
		assert.Equal(t, []string{"</"}, s.allowed(g, "so", "so"))
		assert.Equal(t, "</think>", string(s.after(g, "so", "so").Forced()))
		assert.Equal(t, []string{"</", "think"}, s.allowed(g, "so", "</"), "the last free token may start the marker")
		assert.Equal(t, []string{"think"}, s.allowed(g, "so", "</", "</"), "but no later one is free")
		assert.Equal(t, []string{"\xa9", "\xa9</"}, s.allowed(g, "so", "\xc3"), "a character under way goes on")
		assert.Equal(t, []string{"</"}, s.allowed(g, "so", "\xc3", "\xa9"))

		m, mask := s.after(g, "so", "so"), s.v.NewMask()
		require.NoError(t, m.Rollback(1))
		require.NoError(t, m.Fill(mask))
		assert.Equal(t, free, s.spell(slices.Collect(mask.All)), "a rollback refunds it")
	})
}
