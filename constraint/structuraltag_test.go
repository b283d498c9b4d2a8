package constraint_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func structuralTag(t *testing.T, source string) *grammar.Grammar {
	g, err := grammar.StructuralTag([]byte(source))
	require.NoError(t, err)
	return g
}

// cutUp returns a vocabulary of all bytes and of pieces of some texts, which so run across
// the ends of markers, strings and schemas in every way.
func cutUp(t *testing.T, texts []string) *constraint.Vocabulary {
	spellings := []string{"  ", `",  `, `":  "`, `" ,   "`, "\"  \n}"}
	for b := range 256 {
		spellings = append(spellings, string([]byte{byte(b)}))
	}
	for _, text := range texts {
		for i := range len(text) {
			spellings = append(spellings, text[i:min(i+2+i%5, len(text))], text[i:min(i+19, len(text))])
		}
	}
	slices.Sort(spellings)
	return newSpeller(t, slices.Compact(spellings)).v
}

// checkAlong compares the mask with the naive one after each byte of a text, and finishes from there.
func checkAlong(t *testing.T, g *grammar.Grammar, v *constraint.Vocabulary, text string) {
	byteTokens := map[byte]int{}
	for token := range v.Len() {
		if piece := v.Piece(token); len(piece) == 1 {
			byteTokens[piece[0]] = token
		}
	}
	m, mask := start(t, g, v), v.NewMask()
	for i := range len(text) {
		require.NoError(t, m.Fill(mask))
		require.Equal(t, fixture.NaiveMask(g, v, text[:i]), slices.Collect(mask.All), "after %q", text[:i])
		rest, err := m.Completion(1000)
		require.NoError(t, err, "after %q", text[:i])
		finished := text[:i]
		for _, token := range rest {
			finished += string(v.Piece(token))
		}
		require.NoError(t, g.Check(finished))
		require.NoError(t, m.Accept(byteTokens[text[i]]))
	}
}

func TestMasksOfStructuralTagsAreExact(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../grammar/testdata/xgrammar.jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(data) {
		if bytes.Contains(line, []byte(`"vocabulary"`)) {
			continue // the naive mask knows no tokens, so XGrammar's verdicts judge these
		}
		var recorded struct {
			Tag            json.RawMessage
			Accept, Reject []string
		}
		require.NoError(t, json.Unmarshal(line, &recorded))
		longest := slices.MaxFunc(recorded.Accept, func(a, b string) int { return len(a) - len(b) })
		checkAlong(t, structuralTag(t, string(recorded.Tag)), cutUp(t, append(recorded.Reject, longest)), longest)
	}
}

func TestMasksUnderALowCapOnWhitespaceAreExact(t *testing.T) {
	const text = "{  \"a\" :  [\"é\" ,  \"\\n\"  ], \"b\": 1  }"
	g := structuralTag(t, `{"json_schema": {"additionalProperties": true}, "max_whitespace_cnt": 2}`)
	checkAlong(t, g, cutUp(t, []string{text, strings.ReplaceAll(text, " ", "  ")}), text)
}

func TestMasksOfBoundedFreeTextAreExact(t *testing.T) {
	const text = "a </p long é text </parameter that ends</parameter>"
	v := cutUp(t, []string{text, "</parameter></parameter>", strings.Repeat("é ", 20)})
	for _, least := range []string{"0", "3", "30"} {
		schema := `{"properties": {"s": {"type": "string", "maxLength": 39, "minLength": ` + least + `}}}`
		checkAlong(t, structuralTag(t, `{"style": "qwen_xml", "json_schema": `+schema+`}`), v, "<parameter=s>"+text)
	}
	checkAlong(t, structuralTag(t, `{"begin": "", "content": {"type": "any_text", "max_chars": 39}, "end": "</parameter>"}`), v, text)
	checkAlong(t, structuralTag(t, `{"json_schema": {"pattern": "^(?!.*</parameter>).{2,39}$"}}`), v, `"`+text[:40]+`"`)
}

func TestMarkersOfStructuralTagsMayBeSpecialTokens(t *testing.T) {
	s := newSpeller(t, []string{"hi", "<", "<|", "call|>", "f", "1", "｜DSML｜", "x>", "{", "}", "s:"}, "<|call|>", "<|arg|>", `<|"|>`, "<|other|>")
	g := structuralTag(t, `{"triggers": ["<|call"], "stop_after_first": true, "tags": [
		{"begin": "<|call|>f<|arg|>", "content": {"style": "gemma", "json_schema": {"type": "object", "properties": {"s": {"enum": ["hi"]}}}}, "end": ""},
		{"begin": "<|call|>1", "content": {"value": ""}, "end": ""}]}`)
	assert.Equal(t, []string{"<|call|>", "<end>"}, s.allowed(g, "hi")[11:])
	for _, call := range [][]string{{"hi", "<|call|>"}, {"<|", "call|>"}} {
		assert.Equal(t, []string{"f", "1"}, s.allowed(g, call...))
		assert.Equal(t, []string{"<", "<|", "<|arg|>"}, s.allowed(g, append(call, "f")...))
	}
	assert.Equal(t, []string{"<end>"}, s.allowed(g, "<|call|>", "f", "<|arg|>", "{", "s:", `<|"|>`, "hi", `<|"|>`, "}"))
}

func TestATagMayEndWithAnEndToken(t *testing.T) {
	s := newSpeller(t, []string{"a", "<", "end>"})
	g := structuralTag(t, `{"begin": "a", "content": {"value": "a"}, "end": "<end>"}`)
	assert.Equal(t, []string{"a"}, s.allowed(g, "a"))
	assert.Equal(t, []string{"<", "<end>"}, s.allowed(g, "a", "a"))
	assert.True(t, s.after(g, "a", "a", "<end>").Done())
}

func TestBudgetsInStructuralTags(t *testing.T) {
	s := newSpeller(t, []string{"a", "b", "!"})
	for _, free := range []string{"any_text", "any_tokens"} {
		g := structuralTag(t, `{"begin": "", "content": {"type": "`+free+`", "max_tokens": 2}, "end": "!"}`)
		assert.Equal(t, []string{"a", "b", "!"}, s.allowed(g, "a"), free)
		assert.Equal(t, []string{"!"}, s.allowed(g, "a", "b"), free)
	}
	for _, free := range []string{`TagDispatch(excludes=("!"))`, `("" | (token free))`} {
		g, err := grammar.GBNF("root ::= free \"!\"\ntoken ::= ((ExcludeToken(2)))\nfree[max_tokens=2] ::= " + free)
		require.NoError(t, err)
		assert.Equal(t, []string{"a", "b", "!"}, s.allowed(g, "a"), free)
		assert.Equal(t, []string{"!"}, s.allowed(g, "a", "b"), free)
	}
}
