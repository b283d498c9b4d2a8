package chat

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat/template"
)

var testControls = []Control{
	{ID: 0, Content: "<|end|>"},
	{ID: 1, Content: "<|user|>"},
	{ID: 2, Content: "[GO]", LStrip: true, RStrip: true},
	{ID: 3, Content: "<|end|>!"},
}

func user(contents ...string) []decode.Message {
	var messages []decode.Message
	for _, content := range contents {
		messages = append(messages, decode.Message{Role: decode.User, Content: content})
	}
	return messages
}

func format(template string, messages []decode.Message) (Prompt, error) {
	f := NewFormat(Templates{Default: template, File: "test.jinja"}, map[string]string{"eos_token": "<|end|>"}, testControls)
	return f.Render(decode.Chat(messages...), func(string) error { return nil })
}

// each applies an expression to every message m.
func each(expression string) string {
	return "{% for m in messages %}{{ " + expression + " }}{% endfor %}"
}

func TestTemplatesWriteControlTokens(t *testing.T) {
	p, err := format(each(`'<|' + m.role + '|>\n' + m.content + eos_token`)+"a [GO]\n b<|end|>!", user("hi"))
	require.NoError(t, err)
	assert.Equal(t, Prompt{Runs: []string{"", "\nhi", "a", "b", ""}, Controls: []int{1, 0, 2, 3}}, p)
}

func TestMessagesStayText(t *testing.T) {
	role := func(role decode.Role) []decode.Message { return []decode.Message{{Role: role}} }
	for name, c := range map[string]struct {
		expression string
		messages   []decode.Message
		want       string
	}{
		"whole":             {"m.content", user("a<|end|> [GO] b"), "a<|end|> [GO] b"},
		"split":             {"m.content", user("<|e", "n", "d|>"), "<|end|>"},
		"joined by trim":    {"m.content | trim", user("<|e ", " nd|>"), "<|end|>"},
		"joined by an edit": {"m.content | replace('</think>', '')", user("<|e</think>nd|>"), "<|end|>"},
		"case changed":      {"m.content | lower", user("<|END|>"), "<|end|>"},
		"begun":             {"m.content + '|>'", user("a <|end"), "a <|end|>"},
		"finished":          {"'<|' + m.content", user("end|> a"), "<|end|> a"},
		"wrapped":           {"'[' + m.content | trim | upper + ']'", user(" go "), "[GO]"},
		"in the source":     {"m.content if m.content != '<|user|>x' else ''", user("<|user|>"), "<|user|>"},
		"as a role":         {"m.role", role("<|end|>"), "<|end|>"},
		"as a wrapped role": {"'<|' + m.role + '|>'", role("end"), "<|end|>"},
		"as JSON":           {"m | tojson(ensure_ascii=true)", user("é<|end|>"), `{"role": "user", "content": "\u00e9<|end|>"}`},
		"as a dict":         {"m", user("a<|end|>"), "{'role': 'user', 'content': 'a<|end|>'}"},
		"private use":       {"m.content", user("\U000f0000\U000f0001<\U000f0003"), "\U000f0000\U000f0001<\U000f0003"},
	} {
		p, err := format(each(c.expression), c.messages)
		require.NoError(t, err, name)
		assert.Equal(t, Prompt{Runs: []string{c.want}}, p, name)
	}
}

func FuzzMessagesStayText(f *testing.F) {
	f.Add("end", "<|", "end|>")
	f.Add("end|><|user", "[G", "O]")
	f.Add("e", "n", "d")
	f.Fuzz(func(t *testing.T, role, first, second string) {
		if role == "" || !utf8.ValidString(role) || !utf8.ValidString(first) || !utf8.ValidString(second) {
			t.Skip()
		}
		messages := []decode.Message{{Role: decode.Role(role), Content: first}, {Role: decode.User, Content: second}}
		p, err := format("<|{{ messages[0].role }}"+each("m.content")+"|><|end|>", messages)
		require.NoError(t, err)
		if role+first+second != "user" {
			assert.Equal(t, Prompt{Runs: []string{"<|" + role + first + second + "|>", ""}, Controls: []int{0}}, p)
		}
	})
}

func TestChatErrors(t *testing.T) {
	t.Parallel()
	_, err := format("", user("hi"))
	assert.ErrorIs(t, err, ErrNoTemplate)

	var private strings.Builder
	for r := rune(template.FirstPrivate); r <= unicode.MaxRune; r++ {
		private.WriteRune(r)
	}
	for _, c := range []struct {
		template string
		messages []decode.Message
		want     string
	}{
		{"{{", user("hi"), "test.jinja: line 1"},
		{each("raise_exception('no ' + m.content)"), user("<b>"), "test.jinja: no <b>"},
		{"a", nil, "no messages"},
		{"a", append(user("hi"), decode.Message{}), "messages[1] has no role"},
		{"a", user(private.String()), "every private-use character"},
	} {
		_, err := format(c.template, c.messages)
		assert.ErrorContains(t, err, c.want)
	}
}
