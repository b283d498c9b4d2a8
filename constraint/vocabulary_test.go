package constraint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

const (
	byteLevelJSON = `{
		"added_tokens": [
			{"id": 5, "content": "<|end|>", "special": true},
			{"id": 7, "content": "<é think>", "special": false}],
		"decoder": {"type": "ByteLevel"},
		"model": {"type": "BPE", "vocab": {"Ġa": 0, "Ċ": 1, "Ã©": 2, "Ã": 3, "<0x41>": 4, "<|end|>": 5}}}`
	sentencePieceJSON = `{
		"added_tokens": [{"id": 1, "content": "</s>", "special": true}],
		"decoder": {"type": "Sequence", "decoders": [
			{"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
			{"type": "ByteFallback"}, {"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1}]},
		"model": {"type": "BPE", "unk_token": "<unk>", "byte_fallback": true,
			"vocab": {"<unk>": 0, "</s>": 1, "<0x0A>": 2, "<0xC3>": 3, "▁▁a": 4, "é": 5, "<0xZZ>": 6}}}`
	unigramJSON = `{
		"decoder": {"type": "Metaspace", "replacement": "▁"},
		"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["▁the", -3.5], ["<0x41>", -9]]}}`
)

func TestParseVocabulary(t *testing.T) {
	for source, want := range map[string][]string{
		byteLevelJSON:          {" a", "\n", "é", "\xc3", "<0x41>", "", "", "<é think>"},
		sentencePieceJSON:      {"", "", "\n", "\xc3", "  a", "é", "<0xZZ>"},
		"\uFEFF" + unigramJSON: {"", " the", "<0x41>"},
	} {
		v, err := constraint.ParseVocabulary([]byte(source))
		require.NoError(t, err)
		var pieces []string
		for token := range v.Len() {
			pieces = append(pieces, string(v.Piece(token)))
		}
		assert.Equal(t, want, pieces)
	}
}

func TestLlama3Vocabulary(t *testing.T) {
	v := llama3(t)
	assert.Equal(t, 128256, v.Len())
	assert.Equal(t, " world", string(v.Piece(1917)))
	end, ok := v.Special("<|eot_id|>")
	assert.True(t, ok)
	assert.Equal(t, fixture.Llama3End, end)

	single := map[string]bool{}
	for token := range 256 {
		require.Len(t, v.Piece(token), 1)
		single[string(v.Piece(token))] = true
	}
	assert.Len(t, single, 256)

	both, err := v.WithEndTokens(end, 128001, end)
	require.NoError(t, err)
	assert.Equal(t, []int{128001, end}, both.EndTokens())
	assert.Equal(t, []int{end}, v.EndTokens())
}

func TestParseVocabularyRefuses(t *testing.T) {
	model := func(fields string) string { return `{"decoder":{"type":"ByteLevel"},"model":{` + fields + `}}` }
	for source, want := range map[string]string{
		byteLevelJSON[:100]:                                    "tokenizer.json: byte 100: unexpected end",
		`{}`:                                                   "model.vocab is missing",
		model(`"type":"WordPiece"`):                            `"WordPiece" is not supported`,
		model(`"end_of_word_suffix":"</w>"`):                   "end_of_word_suffix",
		model(`"vocab":{"a":-1}`):                              `token "a" has id -1`,
		model(`"vocab":{"a":999999999}`):                       "out of range",
		model(`"vocab":{"a":0,"b":0}`):                         `"a" and "b" both have id 0`,
		model(`"vocab":{"a":"0"}`):                             "model.vocab",
		`{"model":{"vocab":{"a":0}}}`:                          "neither byte-level nor SentencePiece",
		`{"decoder":{"type":"CTC"},"model":{"vocab":{"a":0}}}`: `decoder "CTC" is not supported`,
	} {
		_, err := constraint.ParseVocabulary([]byte(source))
		assert.ErrorContains(t, err, want, source)
	}
}

func TestNewVocabulary(t *testing.T) {
	_, err := constraint.NewVocabulary([][]byte{{'a'}, make([]byte, 10_000_000)})
	assert.ErrorContains(t, err, "token 1 has more than")
	_, err = constraint.NewVocabulary(nil)
	assert.ErrorContains(t, err, "no tokens")
	pieces := [][]byte{[]byte("a")}
	_, err = constraint.NewVocabulary(pieces, 1)
	assert.ErrorContains(t, err, "end token 1")

	v, err := constraint.NewVocabulary(pieces)
	require.NoError(t, err)
	pieces[0][0] = 'b'
	assert.Equal(t, "a", string(v.Piece(0)))
	_, err = v.WithSpecialTokens(map[string]int{"<s>": 0})
	assert.ErrorContains(t, err, "not a special token")
}
