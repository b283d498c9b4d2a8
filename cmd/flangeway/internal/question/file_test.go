package question_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
)

// newFile returns questions whose answers are digits, unless a line has a schema.
func newFile(name, text string, answered bool) question.File {
	digits := grammarfile.Source{File: files.File{Text: `\d+`}, Compiler: grammarfile.Regexp}
	return question.File{File: files.File{Name: name, Text: text}, System: "Hush.", Grammar: digits, Answered: answered}
}

func TestExamplesAreAnArray(t *testing.T) {
	_, err := newFile("a.jsonl", `{"prompt": "a", "expected": "1", "examples": null}`, true).Read()
	assert.ErrorContains(t, err, `a.jsonl:1: "examples" must be an array`)
}

func FuzzLinesAgreeWithEncodingJSON(f *testing.F) {
	f.Add("\"a\"\r\n\n{\"id\": [1, {}], \"prompt\": \"\\u00e9\", \"system\": \"\", \"schema\": {\"format\": \"x\"}}\n{\"promt\": 1}", false)
	const valid = `{"prompt": "a", "expected": "1", "examples": [{"prompt": "b", "expected": "2"}], "id": -1e3}`
	f.Add(valid, true)
	f.Add(`{"expected": [ 1.0 ], "schema": true, "prompt": "a", "examples": [{"expected": null, "prompt": "b"}]}`+"\n7", true)
	f.Add("[\n\"a\"\n]", false)
	name := filepath.Join(f.TempDir(), "in.jsonl")
	list, err := newFile(name, valid, true).Read()
	require.NoError(f, err)
	require.Len(f, list.Lines, 1, "one seed must have a line to compare")
	f.Fuzz(func(t *testing.T, text string, answered bool) {
		list, err := newFile(name, text, answered).Read()
		if err != nil {
			require.ErrorAs(t, err, new(*files.Error))
			return
		}
		rest := list.Lines
		for record := range (files.File{Text: text}).Records() {
			line := rest[0]
			rest = rest[1:]
			require.Equal(t, record.Number, line.Number)
			if line.Err != nil {
				require.True(t, strings.HasPrefix(line.Err.Error(), string(files.At(name, record.Number))+":"), line.Err)
			} else {
				requireReadAlike(t, record.Text, line)
			}
		}
		require.Empty(t, rest)
	})
}

func requireReadAlike(t *testing.T, source string, line question.Line) {
	type turn struct {
		Prompt   string
		Expected json.RawMessage
	}
	want := struct {
		turn
		System     string
		ID, Schema json.RawMessage
		Examples   []turn
	}{System: "Hush."}
	if json.Unmarshal([]byte(source), &want.Prompt) != nil {
		decoder := json.NewDecoder(strings.NewReader(source))
		decoder.DisallowUnknownFields()
		require.NoError(t, decoder.Decode(&want))
	}
	answer := func(of turn) string {
		text := string(of.Expected)
		if want.Schema == nil && text != "" {
			require.NoError(t, json.Unmarshal(of.Expected, &text))
		}
		return text
	}
	require.Equal(t, []string{want.Prompt, want.System, string(want.ID), answer(want.turn)}, []string{line.Text, line.System, string(line.ID), line.Expected})
	require.Equal(t, want.Schema == nil, line.Format.PlainText)
	require.Len(t, line.Examples, len(want.Examples))
	for i, e := range want.Examples {
		require.Equal(t, grammarfile.Example{Question: e.Prompt, Answer: answer(e)}, line.Examples[i])
	}
}
