package tool

import (
	"strings"

	"github.com/flangeway/flangeway/internal/toolform"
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
		text.WriteString(t.definition() + "\n")
	}
	text.WriteString("</tools>\n\n" + whenToCall(s.form) + " " + s.form.HowToCall())
	return text.String()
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
