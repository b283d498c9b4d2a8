package tool

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/toolform"
)

// A Form is the way in which one family of models writes its calls: their grammar, how to take
// them apart, and the wording that asks for them. Get one from [FormNamed], or a model's own from
// decode.FitTools. The zero Form is that of a set which names none.
type Form toolform.Handle

// FormNamed returns one of the forms "flangeway", "json", "hermes", "qwen3-coder", "llama3", "mistral",
// "mistral-nemo", "harmony", "deepseek", "glm" and "gemma4".
func FormNamed(name string) (Form, error) {
	form, err := toolform.Named(name)
	if err != nil {
		return Form{}, fmt.Errorf("tool: %w", err)
	}
	return toolform.Wrap[Form](form), nil
}

// String returns the form's name. That is "template" for one that is known only from a chat template.
func (f Form) String() string { return toolform.Of(f).Name }

// Form returns the form that the set's calls are written in.
func (s *Set) Form() Form {
	if s.Grammar() == nil {
		return Form{}
	}
	return toolform.Wrap[Form](s.form)
}

// resolveForm returns the form with all that the other options say about it.
func (o options) resolveForm() toolform.Form {
	form := toolform.Of(o.form).Under(o.required, o.parallel)
	switch t, own := o.thought, &form.Thought; {
	case t == nil:
	case t.marker != "" && own.Close != "" && strings.HasPrefix(t.marker, own.Close):
		own.Budget = t.budget
	default:
		*own = toolform.Thought{Block: toolform.Block{Open: rules.Opener(t.marker), Close: t.marker}, State: toolform.Opened, Budget: t.budget}
	}
	return form
}
