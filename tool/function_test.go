package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/tool"
)

type division struct {
	Of int `json:"of" jsonschema:"minimum=0"`
	By int `json:"by"`
}

func TestRun(t *testing.T) {
	errOffline := errors.New("offline")
	set, err := tool.NewSet([]tool.Tool{
		tool.Func("divide", "", func(_ context.Context, d division) (map[string]int, error) {
			return map[string]int{"<q>": d.Of / d.By}, nil
		}),
		tool.Func("greet", "", func(context.Context, struct{}) (string, error) { return `"Hi"`, nil }),
		tool.Func("fail", "", func(context.Context, struct{}) (string, error) { return "partial", errOffline }),
		tool.Func("nan", "", func(context.Context, struct{}) (float64, error) { return math.NaN(), nil }),
		tool.New("echo", "", []byte(`{}`)).WithFunc(func(_ context.Context, arguments json.RawMessage) (string, error) {
			return string(arguments), nil
		}),
		tool.Func[division, int]("idle", "", nil),
	})
	require.NoError(t, err)
	run := func(name, arguments string) (string, error) {
		return set.Run(t.Context(), tool.Call{Name: name, Arguments: []byte(arguments)})
	}

	for _, c := range []struct{ name, arguments, result, err string }{
		{"divide", ` {"of": 7, "by": 2} `, `{"<q>":3}`, ""},
		{"divide", `{"by": 2, "of": 7}`, `{"<q>":3}`, ""},
		{"greet", `{}`, `"Hi"`, ""},
		{"echo", `{"a": [1]}`, `{"a": [1]}`, ""},
		{"divide", `{"of": -7, "by": 2}`, "", `the arguments of "divide"`},
		{"echo", `[]`, "", `the arguments of "echo"`},
		{"nan", `{}`, "", "the result is not JSON"},
		{"multiply", `{}`, "", `no tool is named "multiply"`},
	} {
		result, err := run(c.name, c.arguments)
		assert.Equal(t, c.result, result)
		if c.err == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.err)
		}
	}

	_, err = run("fail", `{}`)
	assert.Same(t, errOffline, err)
	_, err = run("idle", `{"of": 1, "by": 1}`)
	assert.ErrorIs(t, err, tool.ErrNoFunction)
	_, err = run("divide", `{"of": 1, "by": 0}`)
	var panicked *tool.PanicError
	require.ErrorAs(t, err, &panicked)
	assert.EqualError(t, err, "the function panicked: runtime error: integer divide by zero")
	assert.Contains(t, string(panicked.Stack), "function_test.go")
	_, err = (*tool.Set)(nil).Run(t.Context(), tool.Call{})
	assert.ErrorContains(t, err, "not from NewSet")
}

func TestAModelThatSortsKeysMayCallAFunction(t *testing.T) {
	divide := tool.Func("divide", "", func(_ context.Context, d division) (int, error) { return d.Of / d.By, nil })
	set, err := tool.NewSet([]tool.Tool{divide})
	require.NoError(t, err)
	gemma, err := tool.FormNamed("gemma4")
	require.NoError(t, err)
	fitted, err := set.With(tool.InForm(gemma))
	require.NoError(t, err)

	reply, err := fitted.Parse("<|tool_call>call:divide{by:2,of:7}<tool_call|>")
	require.NoError(t, err)
	result, err := set.Run(t.Context(), reply.Calls[0])
	require.NoError(t, err)
	assert.Equal(t, "3", result)

	assert.False(t, fitted.Grammar().IsComplete("<|tool_call>call:divide{by:2,of:-7}<tool_call|>"))
	assert.False(t, set.Grammar().IsComplete(`{"name": "divide", "arguments": {"by": 2, "of": 7}}`), "other forms keep the order")
}
