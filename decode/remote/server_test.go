package remote

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func listing(t *testing.T, list http.HandlerFunc) (url string) {
	mux := http.NewServeMux()
	mux.Handle("GET /v1/models", list)
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	return web.URL
}

func TestConnectLearnsTheModelAndTheDialect(t *testing.T) {
	for owner, want := range map[string]Dialect{"vllm": VLLM, "sglang": SGLang, "llamacpp": LlamaCpp, "acme": OpenAI} {
		s, err := Connect(t.Context(), listing(t, raw(fmt.Sprintf(`{"data":[{"id":"tiny","owned_by":%q}]}`, owner))))
		require.NoError(t, err)
		assert.Equal(t, want, s.dialect)
		assert.Equal(t, "tiny", s.model)
	}

	two := listing(t, raw(`{"data":[{"id":"a","owned_by":"vllm"},{"id":"b","owned_by":"sglang"}]}`))
	_, err := Connect(t.Context(), two)
	assert.EqualError(t, err, "remote: the server lists 2 models, so name one: a or b")
	s, err := Connect(t.Context(), two, Model("b"))
	require.NoError(t, err)
	assert.Equal(t, SGLang, s.dialect)
	s, err = Connect(t.Context(), two, Model("b"), Speaks(VLLM))
	require.NoError(t, err)
	assert.Equal(t, VLLM, s.dialect)

	none := listing(t, http.NotFound)
	_, err = Connect(t.Context(), none)
	assert.ErrorContains(t, err, "404")
	s, err = Connect(t.Context(), none, Model("b"))
	require.NoError(t, err)
	assert.Equal(t, OpenAI, s.dialect)

	_, err = Connect(t.Context(), listing(t, raw("<html>")))
	assert.ErrorContains(t, err, `found "<html>", expected a list of models`)
}

func TestTransport(t *testing.T) {
	web := httptest.NewTLSServer(raw(`{"data":[{"id":"tiny"}]}`))
	defer web.Close()
	_, err := Connect(t.Context(), web.URL)
	assert.ErrorContains(t, err, "certificate")
	assert.NotContains(t, err.Error(), "attempts")
	_, err = Connect(t.Context(), web.URL, Transport(web.Client().Transport))
	assert.NoError(t, err)
}

func TestBaseURLs(t *testing.T) {
	for path, want := range map[string]string{
		"": "/v1", "/": "/v1", "/v1": "/v1", "/v1/": "/v1", "/v1/chat/completions": "/v1",
		"/llm": "/llm/v1", "/v1/openai": "/v1/openai", "/v1beta/openai/": "/v1beta/openai", "/api/v4": "/api/v4",
		"/v1/completions": "/v1", "/openai/chat/completions": "/openai", "/v100-pool/a%2Fb": "/v100-pool/a%2Fb/v1",
	} {
		base, err := parseBase("http://server.invalid:8000" + path)
		require.NoError(t, err)
		assert.Equal(t, "http://server.invalid:8000"+want, base.String())
	}
	for _, url := range []string{
		"", "secret:8000", "ftp://secret", "http:///secret", "http://server.invalid:secret",
		"http://secret@server.invalid", "http://server.invalid?key=secret",
	} {
		_, err := parseBase(url)
		require.ErrorContains(t, err, "the server's URL", url)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestWrongOptions(t *testing.T) {
	url := listing(t, http.NotFound)
	for want, opt := range map[string]Option{
		"attempts is 0": Attempts(0), "time-out is 0s": Timeout(0), "the key has": Key("a\nb"), `dialect is "tgi"`: Speaks("tgi"),
	} {
		_, err := Connect(t.Context(), url, nil, opt)
		assert.ErrorContains(t, err, want)
	}
	for _, s := range []*Server{nil, {}} {
		_, err := Generate(t.Context(), s, question, digits)
		assert.ErrorContains(t, err, "not from Connect")
	}
}
