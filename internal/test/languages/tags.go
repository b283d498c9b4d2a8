package languages

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// taggedCalls is a structural tag for 128 tools in a style, and 400 replies that call one after
// a few words. spell writes arguments in that style.
func taggedCalls(style string, spell func(*jsonvalue.Value) string) Language {
	a := newAuthor(english)
	var tags, calls []string
	for taken := map[string]bool{}; len(tags) < 128; {
		name := a.write("${verb}_$noun")
		if taken[name] {
			continue
		}
		taken[name] = true
		schema, phrase := a.signature()
		arguments, err := jsonvalue.Parse(a.write(phrase))
		if err != nil {
			panic(err)
		}
		begin, end := "<tool_call>\n<function="+name+">\n", "\n</function>\n</tool_call>"
		tags = append(tags, fmt.Sprintf(`{"begin": %q, "content": {"type": "json_schema", "style": %q, "json_schema": %s}, "end": %q}`, begin, style, schema, end))
		calls = append(calls, begin+spell(arguments)+end)
	}
	replies := make([]string, 400)
	for i := range replies {
		replies[i] = a.write("$sentence\n") + calls[a.IntN(len(calls))]
	}
	source := `{"type": "triggered_tags", "triggers": ["<tool_call>"], "stop_after_first": true, "tags": [` + strings.Join(tags, ",\n") + "]}"
	return Language{"tags-" + style, StructuralTag, source, replies}
}

// asParameters writes arguments as Qwen3-Coder does.
func asParameters(arguments *jsonvalue.Value) string {
	var parameters []string
	for _, m := range arguments.Items {
		value := m.Text
		if m.Kind != jsonvalue.String {
			value = jsonvalue.WriteSpaced(&m)
		}
		parameters = append(parameters, "<parameter="+m.Key+">\n"+value+"\n</parameter>")
	}
	return strings.Join(parameters, "\n")
}
