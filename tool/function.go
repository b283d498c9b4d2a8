package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// A function runs a tool. The arguments are valid under the grammar.
type function func(ctx context.Context, g *grammar.Grammar, arguments json.RawMessage) (string, error)

// Func returns a tool that runs a Go function, and whose arguments are as those of [For].
// The model reads a result that is a string as it stands, and any other as JSON.
func Func[A, R any](name, description string, f func(context.Context, A) (R, error), opts ...grammar.Option) Tool {
	t := For[A](name, description, opts...)
	if f == nil {
		return t
	}
	t.function = func(ctx context.Context, g *grammar.Grammar, text json.RawMessage) (string, error) {
		var arguments A
		if err := g.Unmarshal(string(text), &arguments); err != nil {
			return "", fmt.Errorf("the arguments are not valid: %w", err)
		}
		result, err := f(ctx, arguments)
		if err != nil {
			return "", err
		}
		return spellResult(result)
	}
	return t
}

// WithFunc returns the tool with a function that takes the arguments as JSON, and returns what
// the model is to read. It is for a tool that is known only at run time, such as an MCP server's.
func (t Tool) WithFunc(f func(ctx context.Context, arguments json.RawMessage) (string, error)) Tool {
	t.function = nil
	if f != nil {
		t.function = func(ctx context.Context, _ *grammar.Grammar, arguments json.RawMessage) (string, error) {
			return f(ctx, arguments)
		}
	}
	return t
}

func spellResult(result any) (string, error) {
	if text, ok := result.(string); ok {
		return text, nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a model reads < better than \u003c
	if err := encoder.Encode(result); err != nil {
		return "", fmt.Errorf("the result is not JSON: %w", err)
	}
	return strings.TrimSuffix(text.String(), "\n"), nil
}

// ErrNoFunction means that a tool cannot be run, since it is not from [Func] or [Tool.WithFunc].
var ErrNoFunction = errors.New("it has no function")

// A PanicError stands for a panic in a tool's function.
type PanicError struct {
	Value any    // what the function panicked with
	Stack []byte // which the message leaves out, since a model may read that
}

// Error gives the value.
func (e *PanicError) Error() string { return fmt.Sprintf("the function panicked: %v", e.Value) }

// Run checks a call's arguments, runs its tool's function in the caller's goroutine, and returns
// what the model is to read. The function's error is returned as it is, and its panic as a [*PanicError].
func (s *Set) Run(ctx context.Context, call Call) (result string, err error) {
	if s.Grammar() == nil {
		return "", errors.New("tool: the set is not from NewSet")
	}
	i := slices.IndexFunc(s.tools, func(t compiled) bool { return t.name == call.Name })
	if i < 0 {
		return "", fmt.Errorf("tool: no tool is named %q", call.Name)
	}
	t := s.tools[i]
	if t.function == nil {
		return "", fmt.Errorf("tool: %q: %w", t.name, ErrNoFunction)
	}
	arguments := strings.Trim(string(call.Arguments), " \t\r\n")
	// A call may come from the set in another form, or from elsewhere.
	loose, _ := jsonmachine.AnySpelling(machine.Of(t.grammar))
	if err := machine.WrapCompiled[grammar.Grammar](loose).Check(arguments); err != nil {
		return "", fmt.Errorf("tool: the arguments of %q: %w", t.name, err)
	}
	defer func() {
		if value := recover(); value != nil {
			result, err = "", &PanicError{value, debug.Stack()}
		}
	}()
	return t.function(ctx, t.grammar, json.RawMessage(arguments))
}
