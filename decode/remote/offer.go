package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
)

// An offered is a tool as a server is told of it.
type offered struct {
	name, description string
	judge             judge // of the arguments
	sent              translate.Constraint
}

// mostTools is the most that OpenAI takes in a request.
const mostTools = 128

// toolFields offer a turn's tools in the server's own API.
func (t *turn) toolFields() fields {
	d := t.server.dialect
	var list []fields
	for _, o := range t.tools {
		function := fields{"name": d.toolName(o.name), "description": o.description, "parameters": json.RawMessage(o.sent.Text)}
		if o.sent.Strict && d != LlamaCpp && d != Ollama { // the others hold the model to a schema only then
			function["strict"] = true
		}
		list = append(list, fields{"type": "function", "function": function})
	}
	f := fields{"tools": list}
	if d == Ollama {
		return f // it has neither of the fields below
	}
	f["tool_choice"], f["parallel_tool_calls"] = "auto", t.rules.Parallel
	switch {
	case t.rules.Named && d != LlamaCpp: // which takes an object for "auto". It is offered no other tool anyway.
		f["tool_choice"] = fields{"type": "function", "function": fields{"name": d.toolName(t.tools[0].name)}}
	case t.rules.Required:
		f["tool_choice"] = "required"
	}
	return f
}

// oddParameters is how SGLang refuses a tool's schema before our masks see it: one of an older
// draft, say, or with a pattern that Python does not read.
var oddParameters = regexp.MustCompile(`invalid 'parameters' schema|has multiple schemas`)

// rewritesTools reports whether a failure says that, and then writes the schemas anew as for any SGLang.
func (t *turn) rewritesTools(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); !ok || !t.server.hasOurMasks || !oddParameters.MatchString(status.Message) {
		return false
	}
	for i, o := range t.tools {
		if t.tools[i].sent, err = translate.Arguments(o.judge.exact, translate.SGLang); err != nil {
			return false
		}
	}
	return true
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// toolName returns the name by which a server knows a tool. OpenAI's are short and plain, so
// another gets a checksum that keeps a.b apart from a_b.
func (d Dialect) toolName(name string) string {
	const longest = 64
	plain := notInName.ReplaceAllString(name, "_")
	if d != OpenAI || plain == name && len(name) <= longest {
		return name
	}
	sum := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(name)))
	return plain[:min(len(plain), longest-len(sum))] + sum
}
