//go:build native

package tokenizer

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAmendmentsAgreeWithTransformers(t *testing.T) {
	for line := range strings.Lines(read(t, "testdata/amended.jsonl")) {
		var recorded struct {
			Files fields
			IDs   map[string][]int
		}
		require.NoError(t, json.Unmarshal([]byte(line), &recorded))
		require.NotEmpty(t, recorded.IDs)
		contents := files{"tokenizer.json": tinyJSON(t)}
		for name, content := range recorded.Files {
			contents[name] = string(content)
		}
		tok := mustLoad(t, folderWith(t, contents))
		for text, want := range recorded.IDs {
			ids, err := tok.EncodeChat(user(text))
			require.NoError(t, err, "%s", recorded.Files)
			assert.Equal(t, want, ids, "%q with %s", text, recorded.Files)
		}
	}
}

func TestTokensThatOnlyTheConfigCallsSpecial(t *testing.T) {
	tok := mustLoad(t, folderWith(t, files{"tokenizer.json": tinyJSON(t), tokenizerConfigFile: `{
		"chat_template": "<|new|>{{ messages[0].content }}", "eos_token": "<|new|>", "pad_token": "a",
		"added_tokens_decoder": {
			"261": {"content": "b", "special": true},
			"299": {"content": "[GO]", "special": false},
			"300": {"content": "<think>", "special": true},
			"302": {"content": "<|new|>", "special": true}}}`}))
	assert.Equal(t, "<think>", tok.Vocabulary().Spelling(300))
	assert.Equal(t, []int{302}, tok.Vocabulary().EndTokens())

	const written = "<think><|new|>[GO]a"
	ids, err := tok.EncodeChat(user(written))
	require.NoError(t, err)
	text, controls := parts(tok, ids)
	assert.Equal(t, " "+written, text)
	assert.Equal(t, []int{302}, controls)
	_, err = tok.Encode("b")
	assert.NoError(t, err)
}
