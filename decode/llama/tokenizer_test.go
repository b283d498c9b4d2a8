//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llama

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/tool"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var sentencePiece = flag.String("llama2", "", "Llama 2's tokenizer.json `file`, to compare with too")

// vocabularyOf opens one of the files of llama.cpp's source that have a vocabulary and no weights.
func vocabularyOf(t *testing.T, name string) (*tokenizer, string) {
	file := filepath.Join(*sourceFolder, "models", "ggml-vocab-"+name+".gguf")
	params := yzma.ModelDefaultParams()
	params.VocabOnly = 1
	model, err := yzma.ModelLoadFromFile(file, params)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, yzma.ModelFree(model)) })
	native, err := llamacpp.NewVocabulary(model)
	require.NoError(t, err)
	tok, err := newTokenizer(native, name)
	require.NoError(t, err)
	return tok, file
}

func read(t *testing.T, file string) []byte {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return data
}

func assertSamePieces(t *testing.T, tokenizerJSON []byte, got *constraint.Vocabulary) {
	want, err := constraint.ParseVocabulary(tokenizerJSON)
	require.NoError(t, err)
	require.Equal(t, want.Len(), got.Len())
	for id := range want.Len() {
		require.Equal(t, string(want.Piece(id)), string(got.Piece(id)), id)
	}
}

func TestTokensHaveTheBytesOfTokenizerJSON(t *testing.T) {
	needLibrary(t)
	llama3, err := fixture.Llama3File()
	require.NoError(t, err)
	files := map[string]string{"llama-bpe": llama3}
	if *sentencePiece != "" {
		files["llama-spm"] = *sentencePiece
	}
	for name, file := range files {
		tok, _ := vocabularyOf(t, name)
		assertSamePieces(t, read(t, file), tok.Vocabulary())
	}

	// These are SentencePiece's spellings, which a tokenizer.json holds unchanged.
	for _, name := range []string{"llama-spm", "gemma-4"} {
		tok, file := vocabularyOf(t, name)
		assertSamePieces(t, sentencePieceJSON(t, file, tok), tok.Vocabulary())
	}
}

// sentencePieceJSON writes a tokenizer.json with a file's spellings.
func sentencePieceJSON(t *testing.T, file string, tok *tokenizer) []byte {
	params := yzma.ModelDefaultParams()
	params.VocabOnly = 1
	model, err := yzma.ModelLoadFromFile(file, params)
	require.NoError(t, err)
	defer yzma.ModelFree(model)
	ids, added := map[string]int{}, []any{}
	for id, token := range tok.native.Tokens {
		ids[yzma.VocabGetText(yzma.ModelGetVocab(model), yzma.Token(id))] = id
		if token.Spelling != "" {
			added = append(added, map[string]any{"id": id, "content": token.Spelling, "special": true})
		}
	}
	data, err := json.Marshal(map[string]any{
		"added_tokens": added, "decoder": map[string]any{"type": "Metaspace", "replacement": "▁"},
		"model": map[string]any{"type": "BPE", "byte_fallback": true, "vocab": ids},
	})
	require.NoError(t, err)
	return data
}

func TestTextsGetTheIDsOfTransformers(t *testing.T) {
	needLibrary(t)
	for _, name := range []string{"llama-spm", "llama-bpe", "qwen35", "gemma-4", "falcon", "deepseek-llm"} {
		tok, file := vocabularyOf(t, name)
		texts := strings.Split(string(read(t, file+".inp")), "\n__ggml_vocab_test__\n")
		lines := strings.Split(string(read(t, file+".out")), "\n")
		require.Greater(t, len(texts), 40)
		for i, text := range texts[:len(texts)-1] {
			ids, err := tok.Encode(text)
			require.NoError(t, err)
			assert.Equal(t, fmt.Sprint(strings.Fields(lines[i])), fmt.Sprint(ids[len(tok.start):]), "%s %q", name, text)
		}

		for _, char := range []string{"a", " ", "7", "語"} {
			long := strings.Repeat(char, 50_000)
			ids, err := tok.Encode(long)
			require.NoError(t, err)
			var text []byte
			for _, id := range ids {
				text = append(text, tok.Vocabulary().Piece(id)...)
			}
			assert.True(t, strings.HasSuffix(string(text), long), "%s %q", name, char)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	needLibrary(t)
	tok := load(t, newTiny("llama").write(t)).Tokenizer()
	v, start := tok.Vocabulary(), tinyTokens-1
	assert.Equal(t, []int{eos}, v.EndTokens())
	assert.Equal(t, "<think>", string(v.Piece(start-1)))
	for _, text := range []string{"ab é\x00", "</s>", "a<s><unk>", "<|start|>"} {
		ids, err := tok.EncodeChat([]decode.Message{{Role: decode.User, Content: text}})
		require.NoError(t, err)
		var controls []int
		var written string
		for _, id := range ids {
			if written += string(v.Piece(id)); len(v.Piece(id)) == 0 {
				controls = append(controls, id)
			}
		}
		assert.Equal(t, []int{bos, start, eos}, controls)
		assert.Equal(t, text, strings.TrimPrefix(written, " "))
	}
	_, err := tok.EncodeChat([]decode.Message{{Role: decode.User, Content: "a\xff"}})
	assert.ErrorContains(t, err, "messages[0].Content: invalid UTF-8 at byte 1")

	lacking := newTiny("llama")
	lacking.values["tokenizer.ggml.tokens"].([]string)[firstByte+'z'] = "zz"
	lacking.values["tokenizer.ggml.token_type"].([]int32)[firstByte+'z'] = 1
	delete(lacking.values, "tokenizer.chat_template")
	tok = load(t, lacking.write(t)).Tokenizer()
	_, err = tok.Encode("a z")
	assert.ErrorContains(t, err, "cannot spell U+007A at byte 2")
	_, err = tok.EncodeChat([]decode.Message{{Role: decode.User, Content: "a"}})
	assert.ErrorIs(t, err, chat.ErrNoTemplate)
}

func TestAFileHasATemplateForTools(t *testing.T) {
	needLibrary(t)
	file := newTiny("llama")
	file.values["tokenizer.chat_template.tool_use"] = "{{ tools }}{% for m in messages %}<|start|>{{ m.content }}{% for c in m.tool_calls %}" +
		"[TOOL_CALLS]{{ c.function.name }}[ARGS]{{ c.function.arguments | tojson }}{% endfor %}{{ eos_token }}{% endfor %}<|start|>"
	set, err := tool.NewSet([]tool.Tool{tool.New("now", "", nil)})
	require.NoError(t, err)
	_, set, err = decode.FitTools(load(t, file.write(t)), decode.Chat(decode.Message{Role: decode.User, Content: "a"}), set)
	require.NoError(t, err)
	assert.Equal(t, "mistral", set.Form().String())
}
