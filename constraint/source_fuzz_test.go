package constraint_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

const (
	inJSONSchema uint8 = iota
	inOrderedSchema
	inRegexp
	inGBNF
	inLark
	numLanguages
)

var sourceSeeds = []struct {
	language uint8
	source   string
}{
	{inJSONSchema, `{"type":"object","properties":{"a":{"type":"integer","minimum":-3,"maximum":120},"ab":{"format":"date"}},"required":["ab"],"maxProperties":3}`},
	{inJSONSchema, `{"type":"array","uniqueItems":true,"minItems":3,"items":{"anyOf":[{"enum":["a","ab",1,2.5,null]},{"type":"string","pattern":"^[ab]{1,2}$"}]}}`},
	{inJSONSchema, `{"type":"array","uniqueItems":true,"items":{"type":["array","boolean"],"items":{"$ref":"#"}},"contains":{"const":[]},"maxContains":1}`},
	{inJSONSchema, `{"type":"object","oneOf":[{"required":["a"]},{"additionalProperties":{"multipleOf":1.5}}],"propertyNames":{"maxLength":2},"minProperties":2}`},
	{inJSONSchema, `{"type":"object","if":{"required":["a"]},"then":{"patternProperties":{"^b":{"not":{"minLength":2}}}},"unevaluatedProperties":{"const":{"a":1}}}`},
	{inOrderedSchema, `{"type":"object","properties":{"b":{"$ref":"#"},"a":{"prefixItems":[{"const":"é"}],"items":false}},"dependentRequired":{"b":["a"]}}`},
	{inRegexp, `(?i)[a-cé]{2,5}\b( \d+|\.)*`},
	{inGBNF, "root ::= root \"+\" term | term\nterm ::= [0-9]+ | \"(\" root \")\" | \"ab\"{2,3} [^a]?"},
	{inLark, "start: (NAME \":\" value)+\nvalue: %json {\"type\":[\"number\",\"array\"]} | /\".*?\"/\nNAME: /[ab]+/\n%ignore \" \""},
}

// compileSource has low limits, so that no input is slow and passing them is fuzzed too.
func compileSource(language uint8, source string) (*grammar.Grammar, error) {
	limits := grammar.WithLimits(grammar.Limits{Elements: 50_000, AutomatonBytes: 4 << 20, Work: 200_000, Digits: 40})
	switch language % numLanguages {
	case inJSONSchema:
		return grammar.JSONSchema([]byte(source), limits)
	case inOrderedSchema:
		return grammar.JSONSchema([]byte(source), limits, grammar.DeclaredOrder(), grammar.ClosedObjects(), grammar.Compact())
	case inRegexp:
		return grammar.Regexp(source, limits)
	case inGBNF:
		return grammar.GBNF(source, limits)
	}
	return grammar.Lark(source, limits)
}

// FuzzAnySourceKeepsThePromises walks any grammar that compiles by the given choices of tokens.
func FuzzAnySourceKeepsThePromises(f *testing.F) {
	v := byteVocabulary(f, strings.Fields(`ab aa ba a" b" ab" "a "b "a" "a": ":" ": ", "," "] "} a", a": ":{ ":[ {" [" [[ ]] ], }, }} [] {} 1, 1] 12 120 .5 e1 é é" \" \u00 true null`)...)
	for _, seed := range sourceSeeds {
		_, err := compileSource(seed.language, seed.source)
		require.NoError(f, err, seed.source)
		f.Add(seed.language, seed.source, []byte("\x05\x00\x11\x03\x07\x01\x02\x09\x00\x04\x21\x06"))
	}
	f.Fuzz(func(t *testing.T, language uint8, source string, choices []byte) {
		g, err := compileSource(language, source)
		if err != nil || language%numLanguages >= inGBNF && strings.Contains(source, "<") { // the oracle knows no named tokens
			return
		}
		m, mask, text := start(t, g, v), v.NewMask(), ""
		for _, choice := range choices[:min(len(choices), 24)] {
			err := m.Fill(mask)
			if errors.Is(err, grammar.ErrLimit) {
				return
			}
			tokens := slices.Collect(mask.All)
			if want := fixture.NaiveMask(g, v, text); !slices.Equal(want, tokens) {
				require.ErrorIs(t, limitAfter(g, v, text), grammar.ErrLimit, "after %q the mask is %v, not %v", text, tokens, want)
				return
			}
			if len(tokens) == 0 {
				require.True(t, m.Done() || g.MayDeadEnd(), "a dead end after %q", text)
				break
			}
			require.False(t, m.Done(), text)
			require.True(t, g.IsPrefix(text+string(m.Forced())), text)
			require.NoError(t, m.Accept(tokens[0]))
			require.NoError(t, m.Rollback(1))
			token := tokens[len(tokens)-1-int(choice)%len(tokens)]
			require.NoError(t, m.Accept(token))
			text += string(v.Piece(token))
		}
		rest, err := m.Completion(100)
		if err != nil {
			require.True(t, errors.Is(err, constraint.ErrNoRoom) || errors.Is(err, constraint.ErrNoCompletion), err)
			return
		}
		for _, token := range rest {
			text += string(v.Piece(token))
		}
		require.NoError(t, g.Check(text))
		require.True(t, g.Schema() == nil || json.Valid([]byte(text)), text)
	})
}

// limitAfter returns a limit that some token would pass after a text, or nil.
func limitAfter(g *grammar.Grammar, v *constraint.Vocabulary, text string) error {
	for token := range v.Len() {
		if err := g.Check(text + string(v.Piece(token))); errors.Is(err, grammar.ErrLimit) {
			return err
		}
	}
	return nil
}
