package languages

import (
	"encoding/json"
	"fmt"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

// A Syntax says how a source becomes a grammar.
type Syntax string

const (
	Schema    Syntax = ""          // a JSON Schema
	Regexp    Syntax = "regexp"    // a regular expression
	Lark      Syntax = "lark"      // a grammar in Lark
	GBNF      Syntax = "gbnf"      // a grammar in GBNF
	Tools     Syntax = "tools"     // a JSON list of names with parameters, for any number of tagged calls
	Reasoning Syntax = "reasoning" // the JSON Schema of what follows free text and EndOfReasoning

	StructuralTag Syntax = "structural-tag" // one of XGrammar's
)

// EndOfReasoning is the marker of [Reasoning].
const EndOfReasoning = "</think>"

// Grammar compiles the language anew.
func (l Language) Grammar() (*grammar.Grammar, error) { return l.Syntax.Compile([]byte(l.Source)) }

// Compile uses only the public API, with default options.
func (s Syntax) Compile(source []byte) (*grammar.Grammar, error) {
	switch s {
	case Schema:
		return grammar.JSONSchema(source)
	case Regexp:
		return grammar.Regexp(string(source))
	case Lark:
		return grammar.Lark(string(source))
	case GBNF:
		return grammar.GBNF(string(source))
	case StructuralTag:
		return grammar.StructuralTag(source)
	case Tools:
		return compileTools(source)
	case Reasoning:
		answer, err := grammar.JSONSchema(source)
		if err != nil {
			return nil, err
		}
		return grammar.Reasoning(EndOfReasoning, grammar.Unbounded, answer)
	}
	return nil, fmt.Errorf("there is no syntax %q", s)
}

func compileTools(source []byte) (*grammar.Grammar, error) {
	var list []struct {
		Name       string
		Parameters json.RawMessage
	}
	if err := json.Unmarshal(source, &list); err != nil {
		return nil, err
	}
	tools := make([]tool.Tool, len(list))
	for i, t := range list {
		tools[i] = tool.New(t.Name, "", t.Parameters)
	}
	set, err := tool.NewSet(tools, tool.Tagged(), tool.Parallel())
	return set.Grammar(), err
}
