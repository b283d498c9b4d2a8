package unwrap_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/unwrap"
)

// Unwrapping drops all else in a document, so as a schema that must have meant nothing.
func FuzzNoConstraintIsDroppedWithAWrapper(f *testing.F) {
	for _, seed := range []string{
		`{"type":"json_schema","json_schema":{"name":"p","strict":true,"schema":{"type":"null"}}}`,
		`{"tools":[{"type":"function","function":{"name":"f","parameters":{"maxLength":1}}}]}`,
		`[{"name":"f","input_schema":false},{"name":"g","inputSchema":{}}]`,
		`{"text":{"format":{"type":"custom"}},"title":"t"}`,
		`{"name":"p","schema":true,"minimum":3,"format":"date","additionalItems":false}`,
	} {
		_, err := jsonvalue.Parse(seed)
		require.NoError(f, err)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		document, err := jsonvalue.Parse(source)
		if err != nil {
			t.Skip()
		}
		pointer, err := unwrap.Schema(document)
		if err != nil {
			var fault *unwrap.Error
			require.ErrorAs(t, err, &fault)
			require.Contains(t, []jsonvalue.Kind{jsonvalue.Object, jsonvalue.Array}, document.Follow(fault.Pointer).Kind)
			return
		}
		if pointer == "" {
			return
		}
		inner := document.Follow(pointer)
		require.Contains(t, []string{"schema", "parameters", "input_schema", "inputSchema"}, inner.Key)
		require.Contains(t, []jsonvalue.Kind{jsonvalue.Object, jsonvalue.Bool}, inner.Kind)
		if g, err := grammar.JSONSchema([]byte(source)); err == nil {
			for _, value := range []string{`null`, `false`, `-1.5`, `1000`, `""`, `"some text"`, `[]`, `[1,1,"a"]`, `{}`, `{"a":1,"name":[]}`} {
				require.NoError(t, g.Check(value))
			}
		}
	})
}
