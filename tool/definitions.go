package tool

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// MarshalJSON lists the tools that can be called as a model is shown them, in the shape that chat
// templates and OpenAI's API take.
func (s *Set) MarshalJSON() ([]byte, error) {
	if s.Grammar() == nil {
		return nil, errors.New("tool: the set is not from NewSet")
	}
	list := []byte("[")
	for i, t := range s.tools {
		if i > 0 {
			list = append(list, ", "...)
		}
		list = append(list, t.definition()...)
	}
	return append(list, ']'), nil
}

func (t compiled) definition() string {
	schema, _ := goschema.Brief(t.schema) // it has compiled, so it is JSON
	return fmt.Sprintf(`{"type": "function", "function": {"name": %s, "description": %s, "parameters": %s}}`,
		jsonvalue.Quote(t.name), jsonvalue.Quote(t.description), schema)
}
