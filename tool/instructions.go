package tool

import (
	"strings"

	"github.com/flangeway/flangeway/internal/toolform"
)

// Instructions returns the part of a prompt that shows a model the tools and how to
// call them. A grammar only keeps calls valid; to choose well, the model must see this.
//
// The tools are JSON between <tools> and </tools>, in the shape that chat templates give them.
func (s *Set) Instructions() string {
	if s.Grammar() == nil {
		return ""
	}
	if s.form.Ours {
		return s.ourInstructions()
	}
	var text strings.Builder
	text.WriteString("# Tools\n\nThese are the functions that you can call:\n<tools>\n")
	for _, t := range s.tools {
		text.WriteString(t.definition() + "\n")
	}
	text.WriteString("</tools>\n\n" + whenToCall(s.form) + " " + s.form.HowToCall())
	return text.String()
}

// ourInstructions were tuned on SmolLM2-1.7B. It weighs whether to call far better if it is
// told when not to, and docs/tools.md has the figures to keep up after any change.
func (s *Set) ourInstructions() string {
	calls, more := "one function call", ""
	if s.form.Parallel {
		calls, more = "one or more function calls", ", ..."
	}
	text := "You are an expert in calling functions. You are given a question and a set of functions. Make " + calls + " to achieve its purpose.\n"
	if !s.form.Required {
		text += "If none of the functions can be used, point that out and refuse to call any.\n" +
			"If the question lacks a parameter that the function requires, point that out too.\n"
	}
	list, _ := s.MarshalJSON() // it is from NewSet
	return text + "\nYou have access to the following tools:\n<tools>" + string(list) + "</tools>\n\n" +
		"Calls MUST have this format, with no other text:\n" +
		s.form.Open + `{"name": "func_name", "arguments": {"argument": "value"}}` + more + s.form.Close
}

func whenToCall(f toolform.Form) string {
	calls := "one function"
	if f.Parallel {
		calls = "one or more functions"
	}
	if f.Required {
		return "Answer the user by calling " + calls + "."
	}
	return "Call " + calls + " if that helps the user, and otherwise answer in words."
}
