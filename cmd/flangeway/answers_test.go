package main

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/decode/decodetest"
)

var tripFiles = map[string]string{
	"trip.json": `{"type":"object","properties":{"to":{"type":"string","x-quote":true}}}`,
	"mail.txt":  "\uFEFFWe fly to\r\nNew York.\r\n",
	"a.jsonl":   `{"prompt":"To Porto!","examples":[{"prompt":"To Faro!","output":{"to":"Faro"}}]}`,
}

func TestABatchHasExamplesConfidenceAndQuotes(t *testing.T) {
	model, heard := listening(`{"to":"Porto"}`)
	s := newShell(t, model, tripFiles)
	e := s.run("run --schema trip.json --batch a.jsonl --confidence")
	assert.Empty(t, e.stderr)
	assert.JSONEq(t, `{"line":1,"output":{"to":"Porto"},"confidence":{"/to":1},"quotes":{"/to":{"start":3,"end":8}},"tokens":14}`, roundOnes(e.stdout))
	assert.Contains(t, *heard, "Text: \"To Faro!\"\nassistant: {\"to\": \"Faro\"}\nuser: Text: \"To Porto!\"")
	assert.NotContains(t, s.run("run --schema trip.json --batch a.jsonl").stdout, "confidence")
}

func roundOnes(text string) string {
	return regexp.MustCompile(`0\.99999\d*`).ReplaceAllString(text, "1")
}

func TestPlainTurnsQuotationsOffAndSaysSo(t *testing.T) {
	s := newShell(t, decodetest.Say(`{"to":"Rome"}`), tripFiles)
	e := s.run("run --schema trip.json --plain", "To Porto!")
	assert.Equal(t, `{"to":"Rome"}`+"\n", e.stdout)
	assert.Contains(t, e.stderr, "not enforced")

	e = s.run("run --schema trip.json", "To Porto!")
	assert.Equal(t, "{}\n", e.stdout)
	assert.Empty(t, e.stderr)
}

func TestFlagsThatWeighValuesAreRefusedElsewhere(t *testing.T) {
	s := newShell(t, nil, tripFiles)
	for line, want := range map[string]string{
		"run --schema trip.json --plain --confidence a":                     "--confidence does not apply with --plain",
		"run --regex a --uncorrected a":                                     "--uncorrected applies only under --schema",
		"run --schema trip.json --server http://localhost:1 --confidence a": "--confidence needs the model's logits",
		"trace --schema trip.json --min-confidence 2 a":                     "must be from 0 to 1",
		"check --regex a --source mail.txt":                                 "--source applies only to a JSON Schema",
	} {
		e := s.run(line)
		assert.Equal(t, exitUsage, e.status, line)
		assert.Contains(t, e.stderr, want)
	}
}

func TestCheckTakesTheSourceAsAFile(t *testing.T) {
	s := newShell(t, nil, tripFiles)
	for text, want := range map[string]string{`{"to":"to New York"}`: "complete", `{"to":"We"}`: "complete", `{"to":"New Yor"}`: "invalid"} {
		s.stdin = text
		assert.Regexp(t, "^"+want, s.run("check --schema trip.json --source mail.txt").stdout)
	}
	assert.Contains(t, s.run("check --schema trip.json").stderr, "not enforced")
}

func TestATraceShowsQuotationsAndConfidence(t *testing.T) {
	e := newShell(t, decodetest.Say(`{"to":"Porto"}`), tripFiles).run("trace --schema trip.json -o -", "<b>To Porto!")
	assert.Contains(t, e.stdout, `&lt;b&gt;To <mark data-place="/to">Porto</mark>!`)
	assert.Contains(t, e.stdout, `<code>/to</code><td>&#34;Porto&#34;<td>`)
}
