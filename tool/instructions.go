package tool

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Instructions returns the part of a prompt that shows a model the tools and how to
// call them. A grammar only keeps calls valid; to choose well, the model must see this.
//
// Each tool is a line of JSON between <tools> and </tools>, in the shape that the chat
// templates of Qwen and Hermes give it.
func (s *Set) Instructions() string {
	if s.Grammar() == nil {
		return ""
	}
	var text strings.Builder
	text.WriteString("# Tools\n\nThese are the functions that you can call:\n<tools>\n")
	for _, t := range s.tools {
		schema, _ := goschema.Brief(t.schema) // it has compiled, so it is JSON
		fmt.Fprintf(&text, `{"type": "function", "function": {"name": %s, "description": %s, "parameters": %s}}`+"\n",
			jsonvalue.Quote(t.name), jsonvalue.Quote(t.description), schema)
	}
	text.WriteString("</tools>\n\n" + s.options.whenToCall() + " " + s.options.howToCall())
	return text.String()
}

func (o options) whenToCall() string {
	calls := "one function"
	if o.parallel {
		calls = "one or more functions"
	}
	if o.required {
		return "Answer the user by calling " + calls + "."
	}
	return "Call " + calls + " if that helps the user, and otherwise answer in words."
}

func (o options) howToCall() string {
	const call = `{"name": <function name>, "arguments": <JSON object>}`
	switch {
	case o.tagged:
		return "Write each call like this:\n" + openTag + "\n" + call + "\n" + closeTag
	case o.parallel:
		return "Write the calls as one JSON array, with nothing around it:\n[" + call + ", ...]"
	}
	return "Write the call as JSON, with nothing around it:\n" + call
}
