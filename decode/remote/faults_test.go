package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

func TestTransientFaultsAreTriedAgain(t *testing.T) {
	for want, fault := range map[string]http.HandlerFunc{
		"429 Too Many Requests: slow down":   fails(429, `{"error":{"message":"slow down"}}`),
		"502 Bad Gateway: <h1> Oops":         fails(502, "<h1>\n\x1bOops"),
		"503 Service Unavailable: Loading":   fails(503, `{"error":"Loading"}`),
		"the response broke off":             breaks(deltas("12")),
		"ended before the model did":         raw(deltas("12")),
		"the stream ended before the model":  raw(deltas("12") + "data: [DONE]\n\n"),
		`malformed event: {"choi`:            raw(deltas("12") + `data: {"choi`),
		`the reason "abort"`:                 raw(deltas("12") + finish("abort")),
		"500 Internal Server Error: no room": raw(deltas("12") + `data: {"error":{"message":"no room","code":"oom"}}` + "\n\n" + finish("stop")),
		"Error: engine dead":                 raw(deltas("12") + "event: error\ndata: engine dead\n\n"),
		"503 Service Unavailable: no slot":   raw(`error: {"code":503,"message":"no slot"}` + "\n\n"),
		"malformed event: <p>Sign in":        raw("\n<p>Sign in\n\n<p>first\n"),
		"is not UTF-8":                       raw(`data: {"choices":[{"text":"1\ud83e"}]}` + "\n\n" + finish("stop")),
	} {
		result, err := Generate(t.Context(), serve(t, VLLM, fault, says("7")).Server, question, digits)
		require.NoError(t, err, want)
		assert.Equal(t, "7", result.Text, want)

		f := serve(t, VLLM, fault)
		result, err = Generate(t.Context(), f.Server, question, digits)
		assert.ErrorContains(t, err, want)
		assert.Zero(t, result, want)
		require.Len(t, f.pauses, 2, want)
		assert.Less(t, f.pauses[0], f.pauses[1], want)
	}
}

func TestLastingFaultsAreNot(t *testing.T) {
	const refusal = `data: {"choices":[{"delta":{"refusal":"%s"}}]}` + "\n\n"
	for want, c := range map[string]struct {
		fault http.HandlerFunc
		is    error
	}{
		"401 Unauthorized":                  {fails(401, ""), nil},
		"400 Bad Request: bad grammar":      {raw(`data: {"error":{"message":"bad grammar","code":400}}` + "\n\n"), nil},
		"403 Forbidden: no budget":          {raw(`data: {"error":{"message":"no budget","code":"403"}}` + "\n\n"), nil},
		"it asks for a pause of 1h0m0s":     {fails(429, "", "Retry-After", "3600"), nil},
		"a redirect is not followed":        {fails(307, "", "Location", "/elsewhere"), nil},
		"maximum context length is 8":       {fails(400, `{"object":"error","message":"This model's maximum context length is 8"}`), decode.ErrPromptTooLong},
		"the model refused: I will not.":    {raw(fmt.Sprintf(refusal+refusal, "I will", " not.") + finish("stop")), ErrRefused},
		"refused: a content filter stopped": {raw(deltas("12") + finish("content_filter")), ErrRefused},
	} {
		f := serve(t, VLLM, c.fault, says("7"))
		_, err := Generate(t.Context(), f.Server, question, digits)
		assert.ErrorContains(t, err, want)
		if c.is != nil {
			assert.ErrorIs(t, err, c.is)
		} else {
			assert.ErrorAs(t, err, new(*StatusError))
		}
		assert.Equal(t, 1, f.requests(), want)
	}
}

func TestBreakAfterTheFinishLosesNothing(t *testing.T) {
	f := serve(t, VLLM, breaks(`data: {"choices":[{"text":"12","finish_reason":"stop"}]}`+"\n\n"))
	result, err := Generate(t.Context(), f.Server, question, digits)
	require.NoError(t, err)
	assert.Equal(t, "12", result.Text)
}

func TestAStreamThatIsLeftOpenStillEnds(t *testing.T) {
	for _, end := range []string{finish("stop"), `data: {"choices":[{"finish_reason":"stop"}]}` + "\n\n"} {
		f := serve(t, VLLM, hangs(deltas("12")+end))
		f.timeout, f.grace = time.Hour, 10*time.Millisecond
		result, err := Generate(t.Context(), f.Server, question, digits)
		require.NoError(t, err)
		assert.Equal(t, "12", result.Text)
	}
}

func TestRetryAfter(t *testing.T) {
	f := serve(t, VLLM,
		fails(429, "", "Retry-After", "7"),
		fails(503, "", "Date", "Sun, 06 Nov 1994 08:49:00 GMT", "Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"),
		says("7"))
	_, err := Generate(t.Context(), f.Server, question, digits)
	require.NoError(t, err)
	assert.Equal(t, []time.Duration{7 * time.Second, 37 * time.Second}, f.pauses)

	_, err = Generate(t.Context(), serve(t, VLLM, fails(429, "", "Retry-After", "3600")).Server, question, digits)
	var status *StatusError
	require.ErrorAs(t, err, &status)
	assert.Equal(t, time.Hour, status.RetryAfter)
}

func TestSilenceTimesOut(t *testing.T) {
	for _, body := range []string{"", deltas("12")} {
		f := serve(t, VLLM, hangs(body))
		f.timeout = 20 * time.Millisecond
		_, err := Generate(t.Context(), f.Server, question, digits)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, err, "after 3 attempts: the server was silent for 20ms")
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := serve(t, VLLM, hangs(deltas("12")))
	var err error
	for _, err = range Stream(ctx, f.Server, question, digits) {
		cancel()
	}
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 1, f.requests())

	ctx, cancel = context.WithCancel(t.Context())
	f = serve(t, VLLM, fails(429, "", "Retry-After", "60"))
	f.sleep = func(ctx context.Context, _ time.Duration) {
		cancel()
		retry.Sleep(ctx, time.Hour)
	}
	_, err = Generate(ctx, f.Server, question, digits)
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, "before that, the server answered 429")
}

func TestTheKeyNeverShows(t *testing.T) {
	garbles := func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		fmt.Fprint(conn, testKey+"\r\n\r\n")
		conn.Close()
	}
	invalid := 0
	for i, fault := range []http.HandlerFunc{
		fails(401, `{"error":{"message":"wrong key `+testKey+`"}}`),
		fails(401, `{"detail":"`+strings.ReplaceAll(testKey, "/", `\/`)+`"}`),
		fails(500, "GET /?key="+url.QueryEscape(testKey)),
		fails(500, strings.Repeat(".", 486)+testKey),
		fails(302, "", "Location", "/login/"+testKey+"?key="+testKey),
		raw("event: error\ndata: " + testKey + "\n\n"),
		raw("data: " + testKey + "\n\n"),
		raw(`data: {"choices":[{"delta":{"refusal":"` + testKey + `"}}]}`),
		raw(deltas(`"`+testKey) + finish("length")),
		raw(finish(testKey)),
		says(testKey),
		says("Bad key "+testKey[:len(testKey)-1], "1"),
		says(`{"` + testKey + `":1}`),
		says(`{"` + testKey + `":"","` + testKey + `":""}`),
		garbles,
	} {
		f := serve(t, VLLM, fault)
		_, err := Generate(t.Context(), f.Server, question, schema(`{"type":["string","object"],"additionalProperties":{"type":"string"}}`))
		require.ErrorContains(t, err, "[key]", i)
		if errors.Is(err, ErrInvalid) {
			invalid++
			var cause *grammar.TextError
			require.ErrorAs(t, err, &cause, i)
			assert.NotContains(t, fmt.Sprintf("%v %#v", cause, cause), "secret", i)
		}
		for ; err != nil; err = errors.Unwrap(err) {
			assert.NotContains(t, fmt.Sprintf("%v %#v %+v", err, err, *f.Server), "secret", i)
		}
	}
	assert.Equal(t, 4, invalid)
}

func TestAPlaceholderKeyLeavesWordsAlone(t *testing.T) {
	s := &Server{options: options{key: new("x")}}
	assert.Equal(t, "maximum context, key [key].", s.withoutKey("maximum context, key x."))
}

func TestALaterStopHidesNoReason(t *testing.T) {
	for reason, want := range map[string]error{"length": decode.ErrUnfinished, "model_length": decode.ErrUnfinished, "content_filter": ErrRefused} {
		first := `data: {"choices":[{"finish_reason":"` + reason + `"}]}` + "\n\n"
		_, err := Generate(t.Context(), serve(t, VLLM, raw(deltas("12")+first+finish("stop"))).Server, question, digits)
		assert.ErrorIs(t, err, want, reason)
	}
}

func TestAStaleConnectionCostsNoAttempt(t *testing.T) {
	var used sync.Map
	var dropped atomic.Bool
	f := serve(t, LlamaCpp, func(w http.ResponseWriter, r *http.Request) {
		if _, again := used.LoadOrStore(r.RemoteAddr, true); again && !dropped.Swap(true) {
			panic(http.ErrAbortHandler)
		}
		says("7")(w, r)
	})
	// On a busy machine, net/http may not keep a connection for the next call.
	calls := 0
	for ; !dropped.Load() && calls < 100; calls++ {
		result, err := Generate(t.Context(), f.Server, question, digits)
		require.NoError(t, err)
		assert.Equal(t, 1, result.Steps)
	}
	assert.Equal(t, calls+1, f.requests(), "one request is dropped and sent again")
}
