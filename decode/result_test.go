package decode_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
)

func TestAResultSurvivesJSON(t *testing.T) {
	for _, stop := range []decode.Stop{0, decode.StopDone, decode.StopEndToken, decode.StopCutShort} {
		want, got := decode.Result{Text: "7", Stop: stop}, decode.Result{Stop: -1}
		data, err := json.Marshal(want)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &got))
		assert.Equal(t, want, got)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`"tired"`), new(decode.Stop)), `"tired" is no reason to stop`)
}
