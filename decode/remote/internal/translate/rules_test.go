package translate_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

var takeRules = []translate.Server{translate.SGLang, translate.LlamaCpp}

func readBack(c translate.Constraint) (*grammar.Grammar, error) {
	if c.Kind == translate.Regexp {
		return grammar.Regexp(c.Text)
	}
	return grammar.GBNF(c.Text)
}

// compare reads back what each server is sent, and returns how many valid texts it has tried.
func compare(t *testing.T, samples []sample, isExact bool) (valid int) {
	for _, s := range samples {
		for _, to := range takeRules {
			c := sent(t, s.grammar, to)
			read, err := readBack(c)
			require.NoError(t, err, "%s\n%s", s.name, c.Text)
			for _, text := range s.texts {
				want := s.grammar.IsComplete(text)
				if want {
					valid++
				}
				if (want || isExact) && read.IsComplete(text) != want {
					require.Failf(t, "they differ", "%q is %v under\n%s\nbut not under\n%s", text, s.grammar.Status(text), s.name, c.Text)
				}
			}
		}
	}
	return valid
}

func TestPatternsAndRulesMeanTheSame(t *testing.T) {
	t.Parallel()
	assert.Greater(t, compare(t, patternSamples(100), true), 1000)
	assert.Greater(t, compare(t, ruleSamples(150), true), 2000)
}

func TestWrittenGrammarsLoseNoText(t *testing.T) {
	t.Parallel()
	var some []sample // make prove-servers tries all
	for few := range slices.Chunk(writtenSamples(t), 4) {
		some = append(some, few[0])
	}
	assert.Greater(t, compare(t, some, false), 800)
}

func FuzzRegexpLosesNoText(f *testing.F) {
	f.Add(`^(?i:k)[^\]\-^]{1,3}(a|"\\|)*\d?$`, `Kxy"\a7`)
	f.Add(`(?=.*\d)\b\w{1,3000}`, `a1`)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		g, err := grammar.Regexp(pattern)
		if err != nil || len(pattern) > 100 || !utf8.ValidString(text) {
			t.Skip()
		}
		for _, to := range takeRules {
			c := sent(t, g, to)
			read, err := readBack(c)
			if err == nil && g.IsComplete(text) {
				err = read.Check(text)
			}
			if !errors.Is(err, grammar.ErrLimit) {
				require.NoError(t, err, c.Text)
			}
		}
	})
}

func TestRegexpsAreSentInPlainSyntax(t *testing.T) {
	for pattern, want := range map[string]string{
		`[[:digit:]]{3}`: `[0-9]{3}`, `\A(?P<n>a)\z`: `a`, `(?i)a`: `[Aa]`, `[\w-.]`: `[\x2D-.0-9A-Z_a-z]`, `a{,3}?\.`: `a{0,3}[.]`, `.`: `[^\x0A]`,
	} {
		assert.Equal(t, translate.Constraint{Kind: translate.Regexp, Text: want}, sent(t, must(grammar.Regexp(pattern)), translate.VLLM), pattern)
	}
	assert.True(t, regexp.MustCompile(sent(t, must(grammar.Regexp(`\p{Lu}`)), translate.VLLM).Text).MatchString("É"))
}

func TestRulesForLlamaCpp(t *testing.T) {
	for g, want := range map[*grammar.Grammar]string{
		must(grammar.Regexp(`(ab|cd|ef){1,500}`)): `r1\{1,500\}\nr1 ::= "ab" \| "cd" \| "ef"`,
		must(grammar.Regexp(`a{2500,3000}`)):      `"a"\{1999,\}`,
	} {
		assert.Regexp(t, want, sent(t, g, translate.LlamaCpp).Text)
	}
	deep := grammar.Literal("a")
	for range 300 {
		deep = grammar.Choice(deep, grammar.Literal("b"))
	}
	_, err := translate.Grammar(must(grammar.Compose(deep)), translate.LlamaCpp)
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, "start one within another")
}

func TestASchemaAmongRulesLosesNoValue(t *testing.T) {
	t.Parallel()
	valid := 0
	for seed := range uint64(100) {
		r := fixture.NewRandom(seed)
		source := r.Schema(2)
		g, err := grammar.JSONSchema([]byte(source), grammar.DeclaredOrder(), grammar.Compact())
		if err != nil {
			continue
		}
		s := sample{name: source, grammar: must(grammar.Compose(grammar.Literal("="), g))}
		for range 50 {
			s.texts = append(s.texts, "="+r.Value(2))
		}
		valid += compare(t, []sample{s}, false)
	}
	assert.Greater(t, valid, 2000)
}

func TestIntegersAmongRulesAreExact(t *testing.T) {
	s := sample{texts: []string{"", "-", "007", "-01"}}
	for n := -130; n < 1250; n++ {
		s.texts = append(s.texts, strconv.Itoa(n))
	}
	for _, bounds := range []string{`"minimum":1010`, `"maximum":-17`, `"minimum":-105,"maximum":1099`, `"exclusiveMinimum":7,"maximum":310`, `"minimum":-20,"maximum":-9`} {
		s.name, s.grammar = bounds, must(grammar.Compose(schema(`{"type":"integer",`+bounds+`}`)))
		assert.Positive(t, compare(t, []sample{s}, true))
	}
}

func TestASchemaAmongRulesKeepsItsHold(t *testing.T) {
	answer := schema(`{"type":"object","properties":{"a":{"enum":["x"]},"b":{"type":"array","items":{"type":"string","maxLength":2},"maxItems":1}},"required":["b"]}`)
	s := sample{"reasoning", must(grammar.Reasoning("</think>", grammar.Unbounded, answer)), nil}
	for _, value := range []string{
		"\n\n{\"b\": []}", `{"a":"x","b":["\"\n"],"c":{"d":[-0.5e3]}}`, `{}`, `{"a":"y","b":[]}`, `{"b":[],"a":1}`, `{"b":["abc"]}`, `{"b":["",""]}`, `x</think>{"b":[]}`,
	} {
		s.texts = append(s.texts, "<think>a </b></think>"+value)
	}
	assert.Equal(t, 4, compare(t, []sample{s}, true))
}

func TestWhatCannotBeSent(t *testing.T) {
	digits := must(grammar.Regexp(`\d+`))
	doubled := grammar.Repeat(digits, 0, 1)
	for range 100 {
		doubled = grammar.Sequence(doubled, doubled)
	}
	var tangle strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&tangle, "r%d ::= r%d \"a\" | \"b\"\n", i, (i+1)%1500)
	}
	for want, c := range map[string]struct {
		to translate.Server
		g  *grammar.Grammar
	}{
		"would try each":                {translate.LlamaCpp, must(grammar.Compose(doubled))},
		"it names tokens":               {translate.LlamaCpp, must(grammar.GBNF(`root ::= "a" !<[5]>`))},
		"names tokens":                  {translate.VLLM, must(grammar.Compose(grammar.Special("<|end|>")))},
		"a budget of tokens":            {translate.VLLM, must(grammar.Reasoning("</think>", 10, digits))},
		"for a regular expression":      {translate.OpenAI, digits},
		"for a composed grammar":        {translate.Ollama, must(grammar.Compose(digits, digits))},
		"left recursion is too tangled": {translate.LlamaCpp, must(grammar.GBNF("root ::= r0\n" + tangle.String()))},
	} {
		_, err := translate.Grammar(c.g, c.to)
		assert.ErrorIs(t, err, errors.ErrUnsupported, want)
		assert.ErrorContains(t, err, want)
	}
}
