package unwrap

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

func find(t *testing.T, source string) (string, error) {
	v, err := jsonvalue.Parse(strings.ReplaceAll(source, "S_", `{"type":"object"}`))
	require.NoError(t, err, source)
	return Schema(v)
}

func TestWrappers(t *testing.T) {
	const format = `{"type":"json_schema","json_schema":{"name":"p","strict":true,"schema":S_}}`
	const tool = `{"type":"function","function":{"name":"f","description":"d","parameters":S_}}`
	for source, want := range map[string]string{
		format: "/json_schema/schema",
		`{"model":"m","tools":[` + tool + `],"response_format":` + format + `}`: "/response_format/json_schema/schema",
		`{"name":"p","schema":S_}`:                                          "/schema",
		`{"type":"json_schema","json_schema":{"schema":S_}}`:                "/json_schema/schema",
		`{"text":{"format":{"type":"json_schema","name":"p","schema":S_}}}`: "/text/format/schema",
		tool:             "/function/parameters",
		`[` + tool + `]`: "/0/function/parameters",
		`{"type":"function","name":"f","parameters":S_}`: "/parameters",
		`{"name":"f","parameters":S_}`:                   "/parameters",
		`{"name":"f","input_schema":S_}`:                 "/input_schema",
		`{"tools":[{"name":"f","inputSchema":S_}]}`:      "/tools/0/inputSchema",
	} {
		pointer, err := find(t, source)
		assert.NoError(t, err, source)
		assert.Equal(t, want, pointer, source)
	}
}

func TestASchemaIsNeverUnwrapped(t *testing.T) {
	for _, source := range []string{
		`true`, `{}`, `[]`, `[1]`,
		`{"properties":{"name":S_,"schema":S_,"function":S_,"input_schema":S_}}`,
		`{"type":"object","name":"f","parameters":S_}`,
		`{"type":["object"],"input_schema":S_}`,
		`{"$ref":"#/schema","name":"p","schema":S_}`,
		`{"format":"date","name":"p","schema":S_}`,
		`{"name":S_,"schema":S_}`,
		`{"description":"d","parameters":S_}`,
	} {
		pointer, err := find(t, source)
		assert.NoError(t, err, source)
		assert.Empty(t, pointer, source)
	}
}

func TestAWrapperWithoutOneSchema(t *testing.T) {
	for source, want := range map[string]string{
		`{"tools":[{"name":"f","parameters":S_},{"name":"g","parameters":S_}]}`: "a list of 2 tools",
		`[{"name":"f"},{"name":"g","parameters":S_}]`:                           "a list of 2 tools",
		`{"type":"function","function":{"name":"f"}}`:                           `"function" object has no schema`,
	} {
		_, err := find(t, source)
		assert.ErrorContains(t, err, want, source)
	}
}
