package main

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
)

// asUTF16 saves a text as Windows PowerShell does.
func asUTF16(text string) string {
	var saved []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		saved = binary.LittleEndian.AppendUint16(saved, unit)
	}
	return string(saved)
}

func TestFilesWorkAsPeopleSaveThem(t *testing.T) {
	for _, save := range []func(string) string{
		func(text string) string { return asUTF16(strings.ReplaceAll(text, "\n", "\r\n")) },
		func(text string) string { return "\uFEFF" + text },
		func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	} {
		model, heard := listening(`{"sim":"é"}`)
		s := newShell(t, model, map[string]string{
			"a.json":       save(`{"$ref": "b.json"}` + "\n"),
			"b.json":       save(`{"const":` + "\n" + `{"sim": "é"}}`),
			"catalog.json": save(`{"meta":` + "\n" + `["é"]}`),
			"a.gbnf":       save("# é\n" + `root ::= "{\"sim\":\"é\"}"` + "\n"),
			"a.lark":       save("// é\n" + `start: "{\"sim\":\"é\"}"` + "\n"),
			"in.jsonl":     save("\n\"é?\"\n\n"),
		})
		s.stdin = save("é?\nWell?\n")
		for _, flags := range []string{"--schema a.json", "--spec catalog.json", "--gbnf a.gbnf", "--lark a.lark"} {
			assert.Equal(t, exit{stdout: `{"sim":"é"}` + "\n", loaded: true, closed: true}, s.run("run --hide-grammar "+flags), flags)
			assert.Equal(t, "user: é?\nWell?\n", *heard)
		}
		assert.Contains(t, s.run("run --schema a.json --batch in.jsonl").stdout, `{"line":2,"output":{"sim":"é"}`)
	}
}

func TestEveryInputRefusesWhatIsNotText(t *testing.T) {
	for saved, want := range map[string]string{
		"\"\x00a\x00\"\x00\n\x00":       ":1:2: this is not UTF-8 text: it holds a NUL", // UTF-16 without a mark
		"\xff\xfe\x00\x001\x00\x00\x00": ":1:1: this is not UTF-8 text: it holds a NUL", // UTF-32
		"\r\"caf\xe9\"\r":               ":2:5: this is not UTF-8 text: found the byte 0xe9",
	} {
		s := newShell(t, nil, map[string]string{"bad": saved, "refers.json": `{"$ref": "bad"}`})
		s.stdin = saved
		for line, name := range map[string]string{
			"run hi --schema bad": "bad", "run hi --schema refers.json": "bad", "run hi --schema -": "<stdin>",
			"run hi --spec bad": "bad", "run hi --gbnf bad": "bad", "run hi --lark bad": "bad",
			"run --regex a": "<stdin>", "trace --regex a": "<stdin>",
			"run --regex a --batch bad": "bad", "profile --regex a bad": "bad",
		} {
			e := s.run(line)
			assert.Contains(t, e.stderr, name+want, line)
			assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line)
		}
		e := s.run("check --regex (?s).* bad")
		assert.Contains(t, e.stdout, "invalid\nbad"+want)
		assert.Equal(t, exitFailed, e.status)
	}
}

func TestAWrappedSchemaIsWhatTheModelSees(t *testing.T) {
	const schema = `{"$ref":"#/$defs/person","$defs":{"person":` + personSchema + `}}`
	model, heard := listening(maria)
	s := newShell(t, model, map[string]string{
		"bare.json":   schema,
		"format.json": `{"type":"json_schema","json_schema":{"name":"p","schema":` + schema + `}}`,
		"tool.json":   `{"name":"f","parameters":` + personSchema + `}`,
		"whole.json":  `{"$ref":"tool.json"}`,
		"inner.json":  `{"$ref":"tool.json#/parameters"}`,
	})
	want, shown := s.run("run Who? --schema bare.json"), *heard
	assert.Equal(t, maria+"\n", want.stdout)
	assert.Contains(t, shown, `"age"`)
	*heard = ""
	assert.Equal(t, want, s.run("run Who? --schema format.json"))
	assert.Equal(t, shown, *heard)

	s.stdin = `{"name":1}`
	for _, name := range []string{"format.json", "tool.json", "whole.json", "inner.json"} {
		assert.Contains(t, s.run("check --schema "+name).stdout, "/name: found '1', expected a string", name)
	}
}

func TestFaultsArePlacedInTheFileAsWritten(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"wrapped.json": asUTF16("{\"name\": \"p\",\r\n\"schema\": {\r\n\"minimum\": \"3\"}}"),
		"tools.json":   "{\"tools\":\n[{\"name\":\"f\",\"parameters\":{}},{\"name\":\"g\",\"parameters\":{}}]}",
		"twice.json":   "{\"type\": \"string\",\n\"type\": \"null\"}",
		"catalog.json": "{\"sims\": {\"s\": {\"o\": [\n{\"name\": \"x\", \"min\": 2, \"max\": 1}]}}}",
		"lone.json":    `{"sims": {"s": {"o": [{"name": "x", "oneOf": "g"}, {"name": "y", "oneOf": "G"}]}}}`,
		"latin.gbnf":   "\nroot ::= \"caf\xe9\"",
		"wide.gbnf":    "root ::=\t\"中\" x",
		"array.json":   "[\n\"a\",\n\"b\"\n]",
	})
	for flags, want := range map[string]string{
		"--schema wrapped.json":        "wrapped.json:3: /schema/minimum: found a string",
		"--schema tools.json":          "tools.json:2: /tools: this is a list of 2 tools",
		"--schema twice.json":          `twice.json:2:9: the key "type" is repeated`,
		"--spec catalog.json":          `catalog.json:2: sim "s": op "o": parameter "x": min 2 is above max 1`,
		"--spec lone.json":             `warning: lone.json: sim "s": op "o": parameter "y" is alone in the oneOf group "G"`,
		"--gbnf latin.gbnf":            "latin.gbnf:2:14: this is not UTF-8",
		"--gbnf wide.gbnf":             "\troot ::=    \"中\" x\n\t                 ^\n",
		"--regex a --batch array.json": "array.json:1: found a JSON array over several lines",
	} {
		assert.Contains(t, s.run("run "+flags).stderr, want)
	}
}
