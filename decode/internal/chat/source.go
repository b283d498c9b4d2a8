package chat

import (
	"maps"
	"sync"

	"github.com/flangeway/flangeway/decode/internal/chat/template"
)

// A source is one compiled template.
type source struct {
	text     string
	template *template.Template
	named    map[string]string
	guard    *guard
	use      func() toolUse // found at the first need
}

func newSource(text string, named map[string]string, controls []Control) (*source, error) {
	compiled, err := template.Compile(text)
	if err != nil {
		return nil, err
	}
	s := &source{text: text, template: compiled, named: named, guard: newGuard(text, controls)}
	s.use = sync.OnceValue(s.probe)
	return s, nil
}

// write runs the template. If the chat goes on, its text ends where the assistant's next turn begins.
func (s *source) write(turns []any, tools any, goesOn bool, more map[string]any) (string, error) {
	variables := map[string]any{"documents": nil}
	for name, spelling := range s.named {
		variables[name] = spelling
	}
	maps.Copy(variables, more)
	variables["messages"], variables["tools"], variables["add_generation_prompt"] = turns, tools, goesOn
	return s.template.Render(variables)
}
