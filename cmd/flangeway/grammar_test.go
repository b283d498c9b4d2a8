package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestTextGrammarsAreEnforcedAndShown(t *testing.T) {
	model, heard := listening("no!")
	s := newShell(t, model, map[string]string{
		"a.gbnf": "root ::= (\"yes\" | \"no\") \".\"\r\n",
		"a.lark": "start: /yes|no/ \".\"\n",
		"a.json": `{"type": "regex", "pattern": "(yes|no)[.]"}`,
	})
	for flags, shown := range map[string]string{
		`--regex (yes|no)\.`:      "regular expression:\n(yes|no)\\.",
		"--gbnf a.gbnf":           "GBNF grammar:\n" + `root ::= ("yes" | "no") "."`,
		"--lark a.lark":           "Lark grammar:\n" + `start: /yes|no/ "."`,
		"--structural-tag a.json": "structural tag:\n" + `{"type": "regex", "pattern": "(yes|no)[.]"}`,
	} {
		assert.Equal(t, exit{stdout: "no.\n", loaded: true, closed: true}, s.run("run Well? "+flags), flags)
		assert.Equal(t, "user: Answer with a text that matches this "+shown+"\n\nWell?\n", *heard)
		s.run("run Well? --hide-grammar " + flags)
		assert.Equal(t, "user: Well?\n", *heard)
	}
}

func TestAPatternIsNeverAFileName(t *testing.T) {
	assert.Equal(t, "-\n", newShell(t, decodetest.Say("-"), nil).run("run --regex - Well?").stdout)
}

func TestStyleFlagsReachASchemaInLark(t *testing.T) {
	const spaced = `={"name": "M", "age": 34}`
	s := newShell(t, decodetest.Say(spaced), nil)
	s.stdin = `start: "=" %json ` + personSchema
	assert.Equal(t, spaced+"\n", s.run("run --lark - Who?").stdout)
	assert.Regexp(t, `^={"name":"`, s.run("run --lark - -n 60 --compact Who?").stdout)
}

func TestCheckingUnderAStructuralTag(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"tag.json": `{"style": "qwen_xml", "json_schema": {"properties": {"a": {"enum": ["x"], "format": "foo"}}}}`,
		"bad.json": "{\n\"type\": \"anytext\"}",
		"good.txt": "<parameter=a>x</parameter>", "wrong.txt": "<parameter=a>y</parameter>",
	})
	e := s.run("check --structural-tag tag.json good.txt")
	assert.Equal(t, exitOK, e.status)
	assert.Regexp(t, `warning: tag.json: in a schema, /properties/a/format: .*unknown format`, e.stderr)
	assert.Contains(t, s.run("check --structural-tag tag.json wrong.txt").stdout, "invalid")
	assert.Contains(t, s.run("check --structural-tag bad.json").stderr, `bad.json:2:9: found the type "anytext"; did you mean "any_text"?`)
}

func TestWarningsOfSchemasInLark(t *testing.T) {
	s := newShell(t, decodetest.Say(`"a"[]`), nil)
	s.stdin = `start: %json {"type": "string", "format": "foo"} %json {"items": {"format": "bar"}}`
	e := s.run("run --lark - Well?")
	assert.Equal(t, exitOK, e.status)
	assert.Regexp(t, `warning: <stdin>: in %json, /format: .*unknown format`, e.stderr)
	assert.Regexp(t, `warning: <stdin>: in %json, /items/format: .*unknown format`, e.stderr)
}

func TestBatchQuotesPlainText(t *testing.T) {
	model := &decodetest.Model{Script: echo}
	e := newBatchShell(t, model, `"<b>"`, `{"prompt": "x", "schema": {"const": 12}}`).run(`run --batch in.jsonl --compact --regex "[^"]*"`)
	assert.Regexp(t, `^{"line":1,"output":"\\"<b>\\"","tokens":5}\n{"line":2,"output":12,`, e.stdout)

	e = newBatchShell(t, decodetest.Say("12"), `"a"`).run("run --batch in.jsonl --regex [0-9]{2}")
	assert.Equal(t, `{"line":1,"output":"12","tokens":2}`+"\n", e.stdout, "a text that happens to be JSON is a string too")
}

func TestBatchWritesCaptures(t *testing.T) {
	s := newBatchShell(t, decodetest.Say("12!"), `"a"`)
	s.stdin = "start: n \"!\"\nn[capture]: /[0-9]+/"
	assert.Equal(t, `{"line":1,"output":"12!","captures":{"n":["12"]},"tokens":3}`+"\n", s.run("run --batch in.jsonl --lark -").stdout)
}

func TestFaultsInTextGrammars(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"a.gbnf": "root ::= word\nword ::= leter+\nletter ::= [a-z]",
		"a.lark": "start: A\n%declare A",
	})
	for flags, want := range map[string]string{
		"--gbnf a.gbnf":           `a.gbnf:2:10: "leter" is not defined; did you mean "letter"?` + "\n\tword ::= leter+\n",
		"--lark a.lark":           "a.lark:2:1: unsupported operation: %declare",
		"--lark b.lark":           "b.lark: no such file",
		"--regex a(":              "--regex:1:",
		"--regex=":                "--regex is empty",
		"--gbnf=":                 "--gbnf is empty",
		"--lark=":                 "--lark is empty",
		"--regex a --lark a.lark": "--regex or --lark, not both",
	} {
		e := s.run("run hi " + flags)
		assert.Contains(t, e.stderr, want, flags)
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, flags)
	}
}
