package remote

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func TestConnectFindsOurMasks(t *testing.T) {
	for _, c := range []struct {
		backend string
		speaks  Dialect
		want    bool
	}{{"flangeway", "", true}, {"xgrammar", "", false}, {"flangeway", SGLang, false}, {"xgrammar", SGLangFlangeway, true}} {
		mux := http.NewServeMux()
		mux.Handle("GET /v1/models", raw(`{"data":[{"id":"tiny","owned_by":"sglang"}]}`))
		mux.Handle("GET /server_info", raw(`{"grammar_backend":"`+c.backend+`"}`))
		web := httptest.NewServer(mux)
		s, err := Connect(t.Context(), web.URL, Speaks(c.speaks))
		web.Close()
		require.NoError(t, err)
		assert.Equal(t, c.want, s.hasOurMasks, c)
		assert.Equal(t, SGLang, s.dialect)
		assert.True(t, s.isDirect)
	}
}

func TestOurMasksGetEachSourceUnchanged(t *testing.T) {
	const (
		seven   = `{"type":"integer","multipleOf":7`
		options = `,"x-flangeway":{"closed_objects":false}}`
		pattern = `(?!8)\p{Nd}`
		gbnf    = "root ::= root \"7\" | \"7\" # sevens"
		lark    = "start: %json " + seven + "}"
		tag     = `{"json_schema": ` + seven + `}}`
	)
	for _, c := range []struct {
		g           *grammar.Grammar
		field, want string
	}{
		{schema(seven + "}"), "json_schema", seven + options},
		{must(grammar.Regexp(pattern)), "regex", pattern},
		{must(grammar.GBNF(gbnf)), "ebnf", gbnf},
		{must(grammar.Lark(lark)), "ebnf", lark},
		{must(grammar.StructuralTag([]byte(tag))), "ebnf", tag},
	} {
		f := serve(t, SGLangFlangeway, says("7"))
		_, err := Generate(t.Context(), f.Server, decode.Text("Seven:"), c.g)
		require.NoError(t, err)
		assert.Equal(t, quote(c.want), f.field(t, 0, c.field))
	}
}

func TestAToolGoesUnchangedUnlessSGLangRefusesIt(t *testing.T) {
	const parameters = `{"type":"object","properties":{"n":{"type":"integer","multipleOf":7}}}`
	set, err := tool.NewSet([]tool.Tool{tool.New("f", "", []byte(parameters))})
	require.NoError(t, err)
	f := serve(t, SGLangFlangeway, fails(400, `{"message":"Tool 0 function has invalid 'parameters' schema"}`), says("No."))
	f.attempts = 1
	reply, err := decode.CallTools(t.Context(), f.Server, question, set)
	require.NoError(t, err)
	assert.Equal(t, "No.", reply.Text)
	assert.Contains(t, f.field(t, 0, "tools"), `"parameters":`+parameters)
	assert.NotContains(t, f.field(t, 1, "tools"), `"multipleOf"`)
}
