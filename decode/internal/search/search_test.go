package search

import (
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// A toy is a model over a few pieces, whose logits are a random function of the sequence.
type toy struct {
	*Searcher
	seed uint64
	rows int
}

var toyPieces = []string{`"`, "a", "b", "ab", `b"`, "x"}

func newToy(t *testing.T, seed uint64) *toy {
	var pieces [][]byte
	for _, piece := range toyPieces {
		pieces = append(pieces, []byte(piece))
	}
	v, err := constraint.NewVocabulary(append(pieces, nil), len(pieces))
	require.NoError(t, err)
	m := &toy{seed: seed}
	m.Searcher = New(func(sequences [][]int) (rows [][]float32, _ error) {
		for _, sequence := range sequences {
			rows = append(rows, m.logits(sequence))
		}
		m.rows += len(rows)
		return rows, nil
	}, v)
	return m
}

// logits depend on the text alone, so that two ways to spell one have the same future.
func (m *toy) logits(sequence []int) []float32 {
	random := rand.New(rand.NewPCG(m.seed, uint64(crc32.ChecksumIEEE([]byte(textOf(sequence))))))
	logits := make([]float32, len(toyPieces))
	for i := range logits {
		logits[i] = 5 * random.Float32()
	}
	return logits
}

func textOf(tokens []int) (text string) {
	for _, token := range tokens {
		text += toyPieces[token]
	}
	return text
}

func (m *toy) probability(tokens []int) float64 {
	p := 1.0
	for i, token := range tokens {
		if i == 0 && toyPieces[token] == `"` {
			continue // it only opens the string, and nothing else is allowed
		}
		logits, sum := m.logits(tokens[:i]), 0.0
		for _, logit := range logits {
			sum += math.Exp(float64(logit))
		}
		p *= math.Exp(float64(logits[token])) / sum
	}
	return p
}

// texts is the naive twin of a beam: it tries every sequence.
func (m *toy) texts(g *grammar.Grammar, tokens []int, found map[string]float64) {
	switch text := textOf(tokens); g.Status(text) {
	case grammar.Complete:
		found[text] += m.probability(tokens)
	case grammar.Prefix:
		for token := range toyPieces {
			m.texts(g, append(slices.Clip(tokens), token), found)
		}
	}
}

func (m *toy) start(t *testing.T, g *grammar.Grammar) Start {
	c, err := constraint.New(g, m.vocabulary)
	require.NoError(t, err)
	return Start{Matcher: c.Start(), Room: 10}
}

func TestABeamThatIsWideEnoughFindsEveryValue(t *testing.T) {
	g, err := grammar.JSONSchema([]byte(`{"type":"string","pattern":"^[ab]{1,2}$"}`))
	require.NoError(t, err)
	for seed := range uint64(50) {
		m, want := newToy(t, seed), map[string]float64{}
		m.texts(g, nil, want)
		found, err := m.Search(&Beam{Start: m.start(t, g), Budget: 100, Floor: impossible, Slack: 100})
		require.NoError(t, err)
		require.Len(t, found[0], 6)
		for _, v := range found[0] {
			assert.InDelta(t, math.Log(want[v.Text]), v.LogProb, 1e-6, v.Text)
			assert.Equal(t, v.Text, textOf(v.Tokens))
			rating, err := m.Rate(m.start(t, g), v.Tokens)
			require.NoError(t, err)
			assert.InDelta(t, math.Log(m.probability(v.Tokens)), rating.LogProb, 1e-6)
		}
	}
}

func TestABeamKeepsToItsBudget(t *testing.T) {
	g, err := grammar.JSONSchema([]byte(`{"type":"string","pattern":"^[ax]{6}$"}`))
	require.NoError(t, err)
	for _, budget := range []int{0, 1, 5} {
		m := newToy(t, 1)
		found, err := m.Search(&Beam{Start: m.start(t, g), Budget: budget, Floor: impossible})
		require.NoError(t, err)
		assert.NotEmpty(t, found[0])
		assert.Equal(t, len(`"aaaaaa"`)+budget, m.rows)
	}
}

func TestPrunedLabelsHaveTheWinnerOfAllLabels(t *testing.T) {
	tokenise := func(text string) (tokens []int) {
		for _, r := range text {
			tokens = append(tokens, slices.Index(toyPieces, string(r)))
		}
		return tokens
	}
	saved := 0
	for seed := range uint64(100) {
		m, random := newToy(t, seed), rand.New(rand.NewPCG(seed, 0))
		var labels []Label
		var want []float64
		for _, text := range []string{`"a"`, `"aa"`, `"aab"`, `"bxx"`, `"bxa"`, `"xaba"`} {
			label := NewLabel("", text, tokenise)
			label.Bias = -5 * random.Float64()
			labels = append(labels, label)
			want = append(want, math.Log(m.probability(tokenise(text))/m.probability(tokenise(`"`)))-label.Bias)
		}
		exact, err := m.Scores(nil, labels, true)
		require.NoError(t, err)
		assert.InDeltaSlice(t, want, exact, 1e-6)

		all := m.rows
		bounds, err := m.Scores(nil, labels, false)
		require.NoError(t, err)
		assert.Equal(t, slices.Index(exact, slices.Max(exact)), slices.Index(bounds, slices.Max(bounds)))
		for i := range bounds {
			assert.GreaterOrEqual(t, bounds[i], exact[i])
		}
		saved += all - (m.rows - all)
	}
	assert.Greater(t, saved, 200)
}

func TestAssign(t *testing.T) {
	claim := func(p float64, starts ...int) (c Claim) {
		for _, start := range starts {
			c.Spans = append(c.Spans, Span{start, start + 2})
		}
		c.LogProb = math.Log(p)
		return c
	}
	optional := func(claims ...Claim) Field { return Field{claims, true} }
	required := func(claims ...Claim) Field { return Field{claims, false} }
	for name, c := range map[string]struct {
		fields []Field
		want   []int
	}{
		"the stronger claim wins":          {[]Field{optional(claim(0.4, 0)), optional(claim(0.9, 1))}, []int{-1, 0}},
		"a second choice frees a passage":  {[]Field{optional(claim(0.6, 0), claim(0.3, 5)), optional(claim(0.5, 0))}, []int{1, 0}},
		"a passage that stands twice":      {[]Field{optional(claim(0.6, 0, 5)), optional(claim(0.5, 0, 5))}, []int{0, 0}},
		"too weak a claim":                 {[]Field{optional(claim(Absent/2, 0)), optional()}, []int{-1, -1}},
		"an optional field gives way":      {[]Field{optional(claim(0.9, 0)), required(claim(0.1, 0))}, []int{-1, 0}},
		"required fields repeat if needed": {[]Field{required(claim(0.9, 0), claim(0.01, 5)), required(claim(0.9, 0))}, []int{0, 0}},
	} {
		var got []int
		for _, award := range Assign(c.fields) {
			got = append(got, award.Claim)
		}
		assert.Equal(t, c.want, got, name)
	}
}
