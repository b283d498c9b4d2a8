package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/decode/tokenizer"
)

func TestRunWritesOnlyTheText(t *testing.T) {
	e := newShell(t, decodetest.Say(maria), nil).run("run --schema person.json Who?")
	assert.Equal(t, exit{stdout: maria + "\n", loaded: true, closed: true}, e)
}

func TestRunStreams(t *testing.T) {
	var stdout strings.Builder
	shown := map[string]string{}
	model := decodetest.Say(maria)
	model.Edit = func(written string, logits []float32) []float32 {
		shown[written] = stdout.String()
		return logits
	}
	s := newShell(t, model, nil)
	s.stdout = &stdout
	s.run("run --schema person.json --plain Who?")
	assert.Equal(t, `{"name":"Mar`, shown[`{"name":"Mar`])

	stdout.Reset()
	s.run("run --schema person.json Who?")
	assert.Empty(t, shown[`{"name":"Mar`], "a search could take it back")
	assert.Equal(t, `{"name":"Maria"`, shown[`{"name":"Maria","age":3`])
}

func TestWhatTheModelReads(t *testing.T) {
	const request = "Answer in JSON that follows this schema:\n" + personSchema + "\n\n"
	const marked = `Text: "Who?"`
	model, heard := listening(maria)
	s := newShell(t, model, nil)
	s.stdin = "\uFEFFone\r\n\r\ntwo\r\n"
	for args, want := range map[string]string{
		"Who?":                                "user: " + request + "Who?\n",
		"Who? --plain -s Hush.":               "system: Hush.\nuser: " + request + "Who?\n",
		"Who? --system Hush.":                 "system: Hush.\nuser: " + request + marked + "\n",
		"Who? --no-chat":                      request + "Who?\n\nJSON:\n",
		"Who? --no-chat --hide-grammar -s Hi": "Hi\n\nWho?",
		"--hide-grammar":                      "user: one\n\ntwo\n",
		"--hide-grammar Read: -":              "user: Read:\n\none\n\ntwo\n",
	} {
		assert.Equal(t, exitOK, s.run("run --schema person.json "+args).status, args)
		assert.Equal(t, want, *heard, args)
	}
}

type baseModel struct{ decode.Model }

func (m baseModel) Tokenizer() decode.Tokenizer { return baseTokenizer{m.Model.Tokenizer()} }

type baseTokenizer struct{ decode.Tokenizer }

func (baseTokenizer) EncodeChat([]decode.Message) ([]int, error) {
	return nil, tokenizer.ErrNoChatTemplate
}

func TestAModelWithoutATemplateGetsPlainText(t *testing.T) {
	model, heard := listening(maria)
	e := newShell(t, baseModel{model}, nil).run("run --schema person.json --hide-grammar Who?")
	assert.Equal(t, maria+"\n", e.stdout)
	assert.Equal(t, "Who?", *heard)
}

func TestStyleFlags(t *testing.T) {
	s := newShell(t, nil, nil)
	writes := func(text, flag string) bool {
		s.model = decodetest.Say(text)
		return s.run("run --schema person.json -n 60 Who? "+flag).stdout == text+"\n"
	}
	const swapped, extra, spaced = `{"age":34,"name":"M"}`, `{"name":"M","age":34,"x":1}`, `{"name": "M", "age": 34}`
	assert.False(t, writes(swapped, ""))
	assert.True(t, writes(swapped, "--any-order"))
	assert.False(t, writes(extra, ""))
	assert.True(t, writes(extra, "--open-objects"))
	assert.True(t, writes(spaced, ""))
	assert.False(t, writes(spaced, "--compact"))
}

func TestSpecsAreStrictAndShown(t *testing.T) {
	model, heard := listening(`{"sim":"die","op":"roll","sides":60}`)
	s := newShell(t, model, map[string]string{"catalog.json": `{"meta": ["none"], "sims": {"die": {"roll": [
		{"name": "sides", "min": 4, "max": 20, "required": true},
		{"name": "bias"},
		{"name": "times", "max": 1, "oneOf": "end"},
		{"name": "total", "oneOf": "end"}
	]}}}`})
	e := s.run("run --spec catalog.json Roll.")
	assert.Regexp(t, `^{"sim":"die","op":"roll","sides":6[.,]`, e.stdout)
	const lesson = "Turn each question into one line of JSON that names a sim, an op and the numbers given in the question. " +
		"Copy the numbers; never calculate.\n\ndie roll(sides, bias, times, total)\nnone\n\nWhat is the die roll for sides 4 for times 1?"
	const spec = `{"sim":"die","op":"roll","sides":4,"times":1}`
	assert.Equal(t, "user: "+lesson+"\nassistant: "+spec+"\nuser: Roll.\n", *heard)

	s.run("run --spec catalog.json --no-chat Roll.")
	assert.Equal(t, lesson+"\n\n"+spec+"\n\nRoll.\n\n", *heard)
}

func TestReferencesToFiles(t *testing.T) {
	model, heard := listening("")
	s := newShell(t, model, map[string]string{
		"my schemas/beside.json":  "\uFEFF{\r\n\"$ref\": \"a.json\"}\r\n",
		"my schemas/above.json":   `{"$ref": "../a.json"}`,
		"my schemas/below.json":   `{"$ref": "parts/b.json#/$defs/b"}`,
		"my schemas/named.json":   `{"$id": "https://example.invalid/v1/named.json", "$ref": "a.json"}`,
		"my schemas/parts/b.json": `{"$defs": {"b": {"$ref": "a.json"}}}`,
		"my schemas/parts/a.json": `{"const": "below"}`,
		"my schemas/a.json":       `{"const": "beside"}`,
		"a.json":                  `{"const": "above"}`,
	})
	for name, want := range map[string]string{"beside": "beside", "above": "above", "below": "below", "named": "beside"} {
		e := s.run("run --compact Which? --schema", "my schemas/"+name+".json")
		assert.Equal(t, `"`+want+"\"\n", e.stdout, e.stderr)
	}

	s = newShell(t, model, map[string]string{"list.json": `{"items": {"$ref": "person.json"}}`})
	s.run("run --schema list.json -n 9 Who?")
	assert.Contains(t, *heard, `"file1":`+personSchema)
	s.run("run --schema list.json -n 9 --plain Who?")
	assert.Contains(t, *heard, "person.json is "+personSchema)
}

func TestWarnings(t *testing.T) {
	s := newShell(t, decodetest.Say(`"red"`), nil)
	s.stdin = "{\"type\": \"string\",\n\"format\": \"colour\"}"
	e := s.run("run --schema - Which?")
	assert.Equal(t, exitOK, e.status)
	assert.Equal(t, "\"red\"\n", e.stdout)
	assert.Contains(t, e.stderr, "warning: <stdin>:2: /format: ")
	assert.NotContains(t, e.stderr, "any type")

	s.stdin = maria
	assert.Contains(t, s.run("run --schema - Which?").stderr, "warning: <stdin>: the schema allows a value of any type")
}

func TestTheTokenLimit(t *testing.T) {
	s := newShell(t, &decodetest.Model{Script: ramble}, nil)

	e := s.run("run --schema person.json --max-tokens 30 Who?")
	assert.Equal(t, exitOK, e.status)
	assert.Regexp(t, `^{"name":"a+","age":\d}\n$`, e.stdout)
	assert.Contains(t, e.stderr, "cut short at 30 tokens")

	e = s.run("run --schema person.json --max-tokens 12 --no-finish --plain Who?")
	assert.Equal(t, exitFailed, e.status)
	assert.Regexp(t, `^{"name":"a+\n$`, e.stdout)
	assert.Contains(t, e.stderr, "unfinished")

	e = s.run("run --schema person.json --max-tokens 3 Who?")
	assert.Equal(t, exitFailed, e.status)
	assert.Empty(t, e.stdout)
	assert.Regexp(t, "^flangeway: no complete text fits .*--max-tokens", e.stderr)
}

func TestSampling(t *testing.T) {
	// Of the letters, each is a little likelier than the one before.
	model := &decodetest.Model{Edit: func(_ string, logits []float32) []float32 {
		for b := 'a'; b <= 'z'; b++ {
			logits[b] = float32(b) / 100
		}
		return logits
	}}
	s := newShell(t, model, map[string]string{"word.json": `{"type":"string","pattern":"^[a-z]{20}$"}`})
	word := func(flags string) string { return s.run("run --schema word.json --compact Say. " + flags).stdout }

	best := `"` + strings.Repeat("z", 20) + "\"\n"
	for _, flags := range []string{"", "-t 0 --top-k 3", "-t 1 --top-k 1", "-t 1 --top-p 0.001", "-t 1 --min-p 1"} {
		assert.Equal(t, best, word(flags), flags)
	}
	assert.Equal(t, word("-t 1 --seed 0"), word("-t 1 --seed 0"))
	assert.NotEqual(t, word("-t 1 --seed 0"), word("-t 1 --seed 1"))
	assert.NotEqual(t, word("-t 1"), word("-t 1"))
}

func TestInterruptEndsTheLineAndClosesTheModel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := newShell(t, &decodetest.Model{Script: func(prompt, written string) string {
		if strings.HasSuffix(written, "aa") {
			cancel()
		}
		return ramble(prompt, written)
	}}, nil)
	s.ctx = ctx
	want := exit{exitInterrupted, `{"name":"aaa` + "\n", "flangeway: interrupted\n", true, true}
	assert.Equal(t, want, s.run("run --schema person.json --plain Who?"))
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestAFailedWriteIsAFailure(t *testing.T) {
	s := newShell(t, decodetest.Say(maria), nil)
	s.stdin, s.stdout = `"Who?"`, fullDisk{}
	for _, args := range []string{"Who?", "--batch -"} {
		e := s.run("run --schema person.json " + args)
		assert.Equal(t, exitFailed, e.status)
		assert.Equal(t, "flangeway: the disk is full\n", e.stderr)
	}
}
