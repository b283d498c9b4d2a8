package question

import (
	"errors"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// unlessNull drops a null, which is what clients write for a field that is not set.
func unlessNull(v *jsonvalue.Value) *jsonvalue.Value {
	if v != nil && v.Kind == jsonvalue.Null {
		return nil
	}
	return v
}

// parseTools reads the fields "tools" and "tool_choice". Either may be left to the file.
func (r *reader) parseTools(line *Line, text string, object *jsonvalue.Value) (err error) {
	tools, choice := unlessNull(object.Get("tools")), unlessNull(object.Get("tool_choice"))
	switch hasTools := tools != nil || line.Format != nil && line.Format.Tools != nil; {
	case tools != nil && object.Get("schema") != nil:
		return errors.New(`give "schema" or "tools", not both`)
	case hasTools && object.Get("examples") != nil:
		return errors.New(`"examples" do not apply with tools`)
	case !hasTools && choice != nil:
		return errors.New(`"tool_choice" needs "tools"`)
	case tools == nil && choice == nil:
		return nil
	}
	rules := *r.file.Tools
	if choice != nil {
		// OpenAI's API names a tool in an object.
		if choice = choice.Follow("/function").Follow("/name"); choice.Kind != jsonvalue.String {
			return errors.New(`"tool_choice" must be "auto", "required" or a tool's name`)
		}
		rules.Choice = choice.Text
	}
	if tools != nil {
		line.Format, err = r.compile(source{"tools", files.Spelling(text, tools), rules.Choice}, rules.Compile, line.Number)
		return err
	}
	ofFile := func(_ files.File, opts ...grammar.Option) (*grammarfile.Format, error) {
		format, err := rules.Compile(r.file.Grammar.File, opts...)
		if err == nil {
			format.Warnings = nil // the file's own format has them
		}
		return format, err
	}
	line.Format, err = r.compile(source{field: "tool_choice", choice: rules.Choice}, ofFile, line.Number)
	return err
}
