//go:build native

package tokenizer

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/hub"
)

// models are the tokenizers of testdata/record.py.
var models = []string{"smollm2", "llama3", "metaspace", "prepend"}

func read(t testing.TB, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func modelDir(t testing.TB, model string) string {
	switch model {
	case "smollm2":
		dir, err := hub.Fetch(t.Context(), "HuggingFaceTB/SmolLM2-135M-Instruct")
		require.NoError(t, err)
		return dir
	case "llama3":
		module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/daulet/tokenizers").Output()
		require.NoError(t, err)
		return folderWith(t, files{
			"tokenizer.json":         read(t, strings.TrimSpace(string(module)), "test/data/Meta-Llama-3-8B-Instruct.json"),
			"tokenizer_config.json":  `{"bos_token": "<|begin_of_text|>", "eos_token": "<|eot_id|>"}`,
			"generation_config.json": `{"eos_token_id": 128001}`,
			"chat_template.jinja":    read(t, "testdata/llama3.jinja"),
		})
	}
	return filepath.Join("testdata", model)
}

func mustLoad(t testing.TB, dir string) *Tokenizer {
	tok, err := Load(dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, tok.Close()) })
	return tok
}

type reference struct {
	Model, Text string
	Messages    []decode.Message
	IDs         []int
}

func references(t *testing.T, model string) []reference {
	var found []reference
	for line := range strings.Lines(read(t, "testdata/ids.jsonl")) {
		var r reference
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		if r.Model == model {
			found = append(found, r)
		}
	}
	require.NotEmpty(t, found)
	return found
}

func TestModels(t *testing.T) {
	t.Parallel()
	endTokens := map[string][]int{"smollm2": {2}, "llama3": {128001, 128009}, "metaspace": {2}, "prepend": {2}}
	for _, model := range models {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			tok := mustLoad(t, modelDir(t, model))
			assert.Equal(t, endTokens[model], tok.Vocabulary().EndTokens())
			t.Run("agrees with transformers", func(t *testing.T) { testReferences(t, tok, references(t, model)) })
			t.Run("messages stay text", func(t *testing.T) { testSpellings(t, tok) })
		})
	}
}

func testReferences(t *testing.T, tok *Tokenizer, references []reference) {
	for _, r := range references {
		ids, err := tok.Encode(r.Text)
		if r.Messages != nil {
			ids, err = tok.EncodeChat(r.Messages)
		}
		require.NoError(t, err)
		assert.Equal(t, r.IDs, append([]int{}, ids...), "%q %q", r.Text, r.Messages)
	}
}

// parts separates the text of some tokens from the control tokens among them.
func parts(tok *Tokenizer, ids []int) (text string, controls []int) {
	for _, id := range ids {
		piece := tok.Vocabulary().Piece(id)
		if len(piece) == 0 {
			controls = append(controls, id)
		}
		text += string(piece)
	}
	return text, controls
}

func testSpellings(t *testing.T, tok *Tokenizer) {
	chat := func(messages []decode.Message) (string, []int) {
		ids, err := tok.EncodeChat(messages)
		require.NoError(t, err)
		return parts(tok, ids)
	}
	_, want := chat(user("a", "b"))
	require.NotEmpty(t, want)
	require.NotEmpty(t, tok.encoder.controls)
	for _, spelling := range tok.encoder.controls {
		text, controls := chat(user(spelling, "b"))
		assert.Equal(t, want, controls, spelling)
		assert.Contains(t, text, spelling)

		_, controls = chat(user(spelling[:2], spelling[2:]))
		assert.Equal(t, want, controls, spelling)
	}
}

func TestTextIsNeverLost(t *testing.T) {
	t.Parallel()
	tok := mustLoad(t, modelDir(t, "smollm2"))
	for text, want := range map[string]string{
		"ab\x00c":      "NUL at byte 2",
		"é\xffc":       "invalid UTF-8 at byte 2",
		"abc\xe6\x9c":  "invalid UTF-8 at byte 3",
		"a\x04":        "cannot spell U+0004 at byte 1",
		"ab\U00040000": "cannot spell U+40000 at byte 2",
	} {
		_, err := tok.Encode(text)
		assert.ErrorContains(t, err, want)
		_, err = tok.EncodeChat(user("fine", text))
		assert.ErrorContains(t, err, "messages[1].Content: ")
		assert.ErrorContains(t, err, want)
		_, err = tok.EncodeChat([]decode.Message{{Role: decode.Role(text)}})
		assert.ErrorContains(t, err, "messages[0].Role: ")
	}

	spelled := 0
	for r := rune(1); r < 0x900; r++ {
		want := "a " + string(r)
		if ids, err := tok.Encode(want); err != nil {
			assert.ErrorContains(t, err, "at byte 2")
		} else {
			text, _ := parts(tok, ids)
			assert.Equal(t, want, text)
			spelled++
		}
	}
	assert.Greater(t, spelled, 0x800)
}

func TestPlainPromptsNeedNoTemplate(t *testing.T) {
	for want, extra := range map[string]string{
		"chat_template.jinja is empty": " \n", "chat_template.jinja: line 1": "{%", "chat_template.jinja: line 1, column 4: this is not UTF-8": "caf\xe9",
	} {
		tok := mustLoad(t, folderWith(t, files{"tokenizer.json": tinyJSON(t), "chat_template.jinja": extra}))
		_, err := tok.Encode("the moon")
		assert.NoError(t, err)
		_, err = tok.EncodeChat(user("the moon"))
		assert.ErrorContains(t, err, want)
	}
}

func TestCloseDuringCalls(t *testing.T) {
	tok := mustLoad(t, modelDir(t, "metaspace"))
	messages := user(strings.Repeat("the moon ", 100))
	want, err := tok.EncodeChat(messages)
	require.NoError(t, err)

	var started, done sync.WaitGroup
	for range 8 {
		started.Add(1)
		done.Go(func() {
			once := sync.OnceFunc(started.Done)
			defer once()
			for {
				ids, err := tok.EncodeChat(messages)
				if errors.Is(err, ErrClosed) || !assert.NoError(t, err) || !assert.True(t, slices.Equal(want, ids)) {
					return
				}
				once()
			}
		})
	}
	started.Wait()
	require.NoError(t, tok.Close())
	done.Wait()
	_, err = tok.Encode("")
	assert.ErrorIs(t, err, ErrClosed)
}

func BenchmarkLoad(b *testing.B) {
	for _, model := range models[:2] {
		b.Run(model, func(b *testing.B) {
			dir := modelDir(b, model)
			for b.Loop() {
				require.NoError(b, mustLoad(b, dir).Close())
			}
		})
	}
}

func user(contents ...string) []decode.Message {
	var messages []decode.Message
	for _, content := range contents {
		messages = append(messages, decode.Message{Role: decode.User, Content: content})
	}
	return messages
}
