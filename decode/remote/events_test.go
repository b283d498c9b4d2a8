package remote

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
)

func TestStreamsAsServersSendThem(t *testing.T) {
	content := func(raw string) string { return `data: {"choices":[{"delta":{"content":"` + raw + `"}}]}` + "\n\n" }
	const stop = `data: {"choices":[{"finish_reason":"stop"}]}`
	whole := deltas("a", "🦩") + finish("stop")
	for name, body := range map[string]string{
		"CRLF":            strings.ReplaceAll(whole, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(whole, "\n", "\r"),
		"no space":        strings.ReplaceAll(whole, "data: ", "data:"),
		"byte-order mark": "\uFEFF" + whole,
		"other fields":    ": ping\n\n" + strings.ReplaceAll(whole, "data: ", "event: message\nid: 1\n:\nretry: 5\ndata: "),
		"several lines":   strings.ReplaceAll(whole, `"choices":`, "\"choices\":\ndata: "),
		"no [DONE]":       deltas("a🦩") + stop,
		"split bytes":     content("a\xF0\x9F") + content("\xA6") + content("\xA9") + stop,
		"split pair":      content(`a\ud83e`) + content(`\udda9`) + stop,
		"reasoning":       `data: {"choices":[{"delta":{"content":null,"reasoning_content":"Hm","reasoning":"Hm","refusal":null}}],"error":null}` + "\n\n" + whole,
		"completion":      `data: {"choices":[{"text":"a🦩","finish_reason":"stop"}]}` + "\n\n",
		"heartbeats":      "event: ping\ndata: 12:00\n\n" + whole,
		"eos":             deltas("a🦩") + finish("eos"),
		"cut-off usage":   deltas("a🦩") + stop + "\n\n" + `data: {"usa`,
		"parts":           `data: {"choices":[{"delta":{"content":[{"type":"thinking","text":"Hm"},{"type":"text","text":"a🦩"}]}}]}` + "\n\n" + stop,
		"padded":          "\uFEFF\n  \n" + `{"choices":[{"message":{"content":"a🦩"},"finish_reason":"stop"}]}`,
		"not streamed":    "{\n\n" + `"choices":[{"message":{"content":"a🦩"},"finish_reason":"stop"}]}`,
	} {
		f := serve(t, VLLM, raw(body))
		chunks, _, err := transcript(t, f.Server, anyText)
		require.NoError(t, err, name)
		assert.Equal(t, "a🦩", strings.Join(chunks, ""), name)
		assert.Contains(t, chunks[len(chunks)-1], "🦩", name)
		assert.Equal(t, 1, f.requests(), name)
	}
}

func TestVeryLongLine(t *testing.T) {
	long := strings.Repeat("é", 100_000)
	result, err := Generate(t.Context(), serve(t, VLLM, says(long)).Server, question, anyText)
	require.NoError(t, err)
	assert.Equal(t, long, result.Text)
}

func FuzzReply(f *testing.F) {
	valid := strings.ReplaceAll(deltas(`{"n":`, " 200}", "\n")+finish("stop"), "\n", "\r\n")
	f.Add(valid)
	f.Add("event: error\ndata: {\"error\":{\"code\":400}}\n\n")
	f.Fuzz(func(t *testing.T, body string) {
		r, text := reply{server: &Server{options: options{key: new(testKey)}}}, newJudge(atLeast).start(translate.Constraint{})
		for e := range events(iotest.OneByteReader(strings.NewReader(body))) {
			if part, err := r.take(e); err != nil {
				require.NotEqual(t, valid, body, err)
				return
			} else if !text.add(part.text) {
				require.NotEqual(t, valid, body)
				require.Error(t, text.mistake().cause)
				return
			}
			require.True(t, atLeast.IsPrefix(text.valid()))
		}
		if final, ok := text.final(); ok {
			require.NoError(t, atLeast.Check(final))
		} else {
			require.NotEqual(t, valid, body)
		}
	})
}
