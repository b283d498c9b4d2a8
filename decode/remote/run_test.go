package remote

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/tool"
)

type booking struct {
	Row string `json:"row"`
	N   int    `json:"n"`
}

func boxOffice(t *testing.T) *tool.Set {
	set, err := tool.NewSet([]tool.Tool{tool.Func("book", "", func(_ context.Context, b booking) (string, error) {
		if b.Row != "A" {
			return "", errors.New("sold out")
		}
		return "booked", nil
	})}, tool.Required())
	require.NoError(t, err)
	return set
}

func TestRunToolsOnAServer(t *testing.T) {
	f := serve(t, VLLM, calls(opens(0, "z", "book", `{"row":"Z","n":2}`)), booksTwo, says("Row A."), says(twoSeats))
	run, err := decode.RunTools[booking](t.Context(), f.Server, question, boxOffice(t), decode.MaxTurns(2))
	require.NoError(t, err)
	assert.Equal(t, booking{"A", 2}, run.Value)
	assert.Len(t, run.Calls, 2)
	assert.Equal(t, `"required"`, f.field(t, 0, "tool_choice"))
	assert.Equal(t, `"auto"`, f.field(t, 1, "tool_choice"))
	assert.Regexp(t, `"content":"Error: sold out"[^{]*"tool_call_id":"z"`, f.field(t, 1, "messages"))
	assert.Empty(t, f.field(t, 3, "tools"))
}

func TestARunsStreamGoesOnAfterARestart(t *testing.T) {
	f := serve(t, VLLM, calls(opens(0, "a", "book", `{"row":"B",`), goesOn(0, `"n":"two"}`)), booksTwo, says("Do", "ne."))
	restarts, words := 0, ""
	for event, err := range decode.RunToolsStream[string](t.Context(), f.Server, question, boxOffice(t)) {
		if err == decode.ErrRestart {
			restarts++
			continue
		}
		require.NoError(t, err)
		if event.Run != nil {
			words = event.Run.Value
		}
	}
	assert.Equal(t, 1, restarts)
	assert.Equal(t, "Done.", words)
}

func TestARunRefusesToWeighBeforeAnyRequest(t *testing.T) {
	f := serve(t, VLLM, booksTwo)
	_, err := decode.RunTools[booking](t.Context(), f.Server, question, boxOffice(t), decode.MinConfidence(0.5))
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	for _, turn := range decode.AskToolsBatch(t.Context(), f.Server, []decode.ToolRequest{{Prompt: question, Tools: offer(), Options: []decode.Option{decode.Uncorrected()}}}) {
		assert.ErrorContains(t, turn.Err, "Uncorrected")
	}
	assert.Zero(t, f.requests())
}
