package translate_test

import (
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

var (
	python     = flag.String("python", "", "a Python with XGrammar and llguidance, for TestProof")
	dataFolder = flag.String("data", "", "the folder with MaskBench")
	match      = flag.String("match", "", "only the schemas of MaskBench whose names match")
	schemas    = flag.Int("sample", 0, "only so many of them")
)

// A trial is a line of input to scripts/prove_translation.py.
type trial struct {
	Part    string   `json:"part"`
	Name    string   `json:"name"`
	Kind    string   `json:"kind"` // "" if there is nothing to send
	Text    string   `json:"text"`
	Valid   []string `json:"valid"`
	Invalid []string `json:"invalid"`
	Refused []string `json:"refused"` // labelled valid, though the grammar itself refuses them
}

// TestProof is make prove-servers.
func TestProof(t *testing.T) {
	if *python == "" {
		t.Skip("make prove-servers runs it")
	}
	cases, err := corpus.MaskBench(*dataFolder, regexp.MustCompile(*match))
	require.NoError(t, err)
	engines := exec.Command(*python, "../../../../scripts/prove_translation.py")
	engines.Stdout, engines.Stderr = os.Stdout, os.Stderr
	input, err := engines.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, engines.Start())
	lines := json.NewEncoder(input)

	for _, c := range corpus.Sample(cases, *schemas, 0) {
		require.NoError(t, lines.Encode(maskBenchTrial(t, c)))
	}
	for i, samples := range [][]sample{schemaPatternSamples(300), patternSamples(300), ruleSamples(300), writtenSamples(t)} {
		for _, s := range samples {
			tr := newTrial(t, []string{"patterns in schemas", "regular expressions", "random rules", "written grammars"}[i], s.name, s.grammar)
			for _, text := range s.texts {
				if s.grammar.IsComplete(text) {
					tr.Valid = append(tr.Valid, text)
				} else {
					tr.Invalid = append(tr.Invalid, text)
				}
			}
			require.NoError(t, lines.Encode(tr))
		}
	}
	require.NoError(t, input.Close())
	require.NoError(t, engines.Wait())
}

func newTrial(t *testing.T, part, name string, g *grammar.Grammar) trial {
	sent, err := translate.Grammar(g, translate.SGLang)
	if !errors.Is(err, errors.ErrUnsupported) {
		require.NoError(t, err, name)
	}
	forVLLM, _ := translate.Grammar(g, translate.VLLM)
	require.Equal(t, sent, forVLLM, "one trial serves both")
	return trial{Part: part, Name: name, Kind: []string{"", "schema", "regexp", "rules"}[sent.Kind], Text: sent.Text}
}

func maskBenchTrial(t *testing.T, c corpus.Case) trial {
	g, err := grammar.JSONSchema([]byte(c.Schema))
	if err != nil {
		return trial{Part: "MaskBench", Name: c.Name}
	}
	tr := newTrial(t, "MaskBench", c.Name, g)
	for _, instance := range c.Instances {
		switch {
		case !instance.Valid:
			tr.Invalid = append(tr.Invalid, instance.Text)
		case g.IsComplete(instance.Text):
			tr.Valid = append(tr.Valid, instance.Text)
		default:
			tr.Refused = append(tr.Refused, instance.Text)
		}
	}
	return tr
}

// schemaPatternSamples are strings under a pattern, with and without anchors, or under a length.
func schemaPatternSamples(count int) (samples []sample) {
	r := rand.New(rand.NewPCG(3, 3))
	for len(samples) < count {
		pattern, alphabet := randomPattern(r)
		pattern = []string{"^", "^", ""}[r.IntN(3)] + pattern + []string{"$", "$", "", "|^5$"}[r.IntN(4)]
		keywords := []string{`"pattern":` + jsonvalue.Quote(pattern), `"minLength":1,"maxLength":2`}
		source := `{"type":"string",` + slices.Concat(keywords, []string{keywords[0], keywords[0], keywords[0] + "," + keywords[1]})[r.IntN(5)] + "}"
		g, err := grammar.JSONSchema([]byte(source))
		if err != nil {
			continue
		}
		texts := textsUpTo(3, alphabet+"5")
		for i, text := range texts {
			texts[i] = jsonvalue.Quote(text)
		}
		samples = append(samples, sample{source, g, texts})
	}
	return samples
}
