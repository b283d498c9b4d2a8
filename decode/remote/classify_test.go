package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
)

// A step is a token that the model writes, with the probabilities of it and its rivals.
type step struct {
	token string
	odds  map[string]float64
}

func weighs(steps ...step) http.HandlerFunc {
	events := ""
	for _, s := range steps {
		rivals := []fields{{"token": "never", "logprob": nil}}
		for text, p := range s.odds {
			rivals = append(rivals, fields{"token": text, "logprob": math.Log(p)})
		}
		own := fields{"token": s.token, "logprob": math.Log(cmp.Or(s.odds[s.token], 1)), "top_logprobs": rivals}
		data, _ := json.Marshal(fields{"choices": []fields{{"delta": fields{"content": s.token}, "logprobs": fields{"content": []fields{own}}}}})
		events += "data: " + string(data) + "\n\n"
	}
	return raw(events + finish("stop"))
}

func TestClassifyWeighsTheTokensThatAServerReports(t *testing.T) {
	opening, closing := step{`{"label": "`, map[string]float64{`{"label": "`: 0.1, "Sure": 0.9}}, step{token: `"}`}
	f := serve(t, OpenAI,
		weighs(opening,
			step{"Par", map[string]float64{"Par": 0.3, "Pa": 0.1, "Ro": 0.1, "Oslo": 0.5}},
			step{"is", map[string]float64{"is": 0.6, "ma": 0.2, "k": 0.2}}, closing),
		weighs(opening, step{token: "Ro"}, step{"uen", map[string]float64{"uen": 0.9, "me": 0.1}}, closing))
	labels, err := decode.Classify(t.Context(), f.Server, question, []string{"Rome", "Rouen", "Paris", "Parma", "Bern"})
	require.NoError(t, err)
	for i, want := range []decode.Label{
		{Name: "Paris", Probability: 0.6}, {Name: "Parma", Probability: 0.2}, {Name: "Rouen", Probability: 0.18},
		{Name: "Rome", Probability: 0.02}, {Name: "Bern"},
	} {
		assert.Equal(t, want.Name, labels[i].Name)
		assert.InDelta(t, want.Probability, labels[i].Probability, 1e-9, want.Name)
	}
	assert.Equal(t, "20", f.field(t, 0, "top_logprobs"))
	assert.Contains(t, f.field(t, 1, "response_format"), `["Rome","Rouen"]`)
	assert.Equal(t, f.field(t, 0, "messages"), f.field(t, 1, "messages"))
}

func TestALabelMayStartAnother(t *testing.T) {
	f := serve(t, VLLM, weighs(step{token: `{"label":`}, step{token: `"no`}, step{`"}`, map[string]float64{`"}`: 0.5, `"`: 0.25, "ne": 0.25}}))
	labels, err := decode.Classify(t.Context(), f.Server, question, []string{"none", "no"})
	require.NoError(t, err)
	assert.Equal(t, "no", labels[0].Name)
	assert.InDelta(t, 0.75, labels[0].Probability, 1e-9)
}

func TestClassifyMakesUpNoProbabilities(t *testing.T) {
	f := serve(t, OpenAI, says(`{"label":"a"}`))
	_, err := decode.Classify(t.Context(), f.Server, question, []string{"a", "b"})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}
