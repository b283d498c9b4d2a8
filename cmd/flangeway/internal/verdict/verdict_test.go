package verdict

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func schema(t testing.TB, source string) *grammar.Grammar {
	g, err := grammar.JSONSchema([]byte(source))
	require.NoError(t, err)
	return g
}

func brief(t *testing.T, g *grammar.Grammar, saved string) string {
	v, err := Of(g, saved)
	require.NoError(t, err, saved)
	if v.Status == grammar.Complete {
		return "complete"
	}
	return strings.TrimSpace(fmt.Sprintf("%v %d:%d %s", v.Status, v.Line, v.Column, v.Pointer))
}

func TestTheFinalNewline(t *testing.T) {
	for _, c := range []struct{ pattern, saved, want string }{
		{`abc`, "abc\n", "complete"},
		{`abc`, "abc\r\n", "complete"},
		{`abc`, "abc\n\n", "invalid 1:4"},
		{`abc`, "abc \n", "invalid 1:4"},
		{`abc`, "ab\n", "prefix 1:3"},
		{`(\w+\n)+`, "a\nb\n", "complete"},
		{`(\w+\n)+`, "a\r\nb\r\n", "complete"},
		{`(\w+\n)+`, "a\nb\n\n", "complete"},
		{`(\w+\n)+`, "a\nb", "prefix 2:2"},
		{`([^\n]+\n)+`, "a\n", "complete"},
		{`(\w+\r\n)+`, "a\r\nb\r\n", "complete"},
		{`(\w+\r\n)+`, "a\r\n!\r\n", "invalid 2:1"},
		{`(\w+\r\n)+`, "a\nb\n", "invalid 1:2"},
		{`a\nb`, "a\n", "prefix 2:1"},
		{`[^,]{5}`, "abcd\n", "prefix 1:5"},
		{`[^,]{5}`, "abcd\r\n", "prefix 1:5"},
		{`a*`, "\n", "complete"},
		{`éé`, "éè", "invalid 1:2"},
	} {
		g, err := grammar.Regexp(c.pattern)
		require.NoError(t, err)
		assert.Equal(t, c.want, brief(t, g, c.saved), "%s %q", c.pattern, c.saved)
	}
}

func TestJSONIsJudgedByItsMeaning(t *testing.T) {
	g := schema(t, `{"properties":{"é":{"enum":["a/é😀"]},"n":{"maximum":5},"s":{"maxLength":1}},"additionalProperties":false}`)
	for saved, want := range map[string]string{
		`{"\u00e9":"a\/\u00E9\ud83d\ude00"}`:      "complete",
		`{"n":7e-1}` + " \r\n\t\n":                "complete",
		`{` + strings.Repeat(" ", 500) + `"n":1}`: "complete",
		`{"n":7e1}`:                              "invalid 1:6 /n",
		`{"n":1 2}`:                              "invalid 1:8",
		`{"n":01e0}`:                             "invalid 1:7",
		"{\r\n\t\"\\u00e9\":   \"a\\/\\u00e8\"}": "invalid 2:18 /é",
		`{"s":"\\"   ,"n":1e0, x`:                "invalid 1:23",
		`{"s":"a `:                               "invalid 1:8 /s",
		`{"s":"a` + "\n":                         "prefix 1:8 /s",
		`{"s":"\u00`:                             "prefix 1:11 /s",
		`{} {}`:                                  "invalid 1:4",
		"":                                       "prefix 1:1",
	} {
		assert.Equal(t, want, brief(t, g, saved), saved)
	}
}

func TestReasonsNameTheCause(t *testing.T) {
	g := schema(t, `{"properties":{"e":{"enum":["é"]}}}`)
	for saved, want := range map[string]string{
		"{\"a\":1,\n}":        "a trailing comma",
		`{"a":1 // one`:       "no comments",
		`{"a":1,"a":2}`:       `"a" is repeated`,
		"{\"e\":\"e\u0301\"}": "combining mark",
		"\"caf\xe9\"":         "not UTF-8 text: found the byte 0xe9",
	} {
		v, err := Of(g, saved)
		require.NoError(t, err)
		assert.Contains(t, v.Reason, want)
	}
}

func TestAPassedLimitIsNotInvalid(t *testing.T) {
	for _, saved := range []string{strings.Repeat("[", 3000), "[" + strings.Repeat("1", 500) + "]", "1e99999"} {
		_, err := Of(schema(t, `{}`), saved)
		assert.ErrorIs(t, err, grammar.ErrLimit)
	}
	assert.Equal(t, "invalid 1:1", brief(t, schema(t, `{"type":"string"}`), "1e99999"))
}

func FuzzRespellingLosesNoValidText(f *testing.F) {
	f.Add(`{"a":[1e2, "\u00e9\"",  -0.5E-3]}`)
	f.Add("\"\xe4\xb8\\")
	g := schema(f, `{"additionalProperties":{"items":{"maximum":500,"maxLength":3}}}`)
	const valid = `{"a":[100, "é"]}`
	require.True(f, g.IsComplete(valid), "only a valid text can be lost")
	f.Add(valid)
	f.Fuzz(func(t *testing.T, saved string) {
		v, _ := Of(g, saved)
		assert.True(t, v.Status == grammar.Complete || !g.IsComplete(saved))
	})
}

func TestWhatFollowsJSONIsBlamedAndNotTheWhitespaceBeforeIt(t *testing.T) {
	g := schema(t, `{"type":["object","integer"]}`)
	for saved, want := range map[string]string{
		"{}\r\n{}\r\n":    "invalid 2:1",
		"{}\n\n  Thanks!": "invalid 3:3",
		"12 13":           "invalid 1:4",
		"{},":             "invalid 1:3",
	} {
		assert.Equal(t, want, brief(t, g, saved), "%q", saved)
	}
}

func TestATextInACodePageIsToldSo(t *testing.T) {
	v, err := Of(schema(t, `{"type":"string"}`), "\"Jos\xe9\"")
	require.NoError(t, err)
	assert.Equal(t, "this is not UTF-8 text: found the byte 0xe9; if it is in a code page such as Windows-1252, save it as UTF-8", v.Reason)
}
