package grammarfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/decode/tokenizer"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// ToolRules say how tools are called. Several calls are always allowed, if the form has room for them.
type ToolRules struct {
	Choice   string      // "auto", "required" or a tool's name
	Form     string      // a form's name, or "" for the model's own
	Template *files.File // a chat template that stands in for the model, or nil
}

// Compile reads a list of tools as OpenAI's API takes it, or as an MCP server gives it.
func (r *ToolRules) Compile(source files.File, opts ...grammar.Option) (*Format, error) {
	d, err := readDocument("", source)
	if err != nil {
		return nil, err
	}
	l := toolList{document: d, schemas: map[string]string{}}
	if err := l.read(opts); err != nil {
		return nil, err
	}
	choice, err := l.choose(r.Choice)
	if err != nil {
		return nil, err
	}
	form, err := r.form()
	if err != nil {
		return nil, err
	}
	set, err := tool.NewSet(l.tools, tool.Parallel(), choice, form)
	if err != nil {
		return nil, l.locate(err)
	}
	for _, warning := range set.Warnings() {
		l.warnings = append(l.warnings, l.locate(warning))
	}
	if r.Template != nil {
		if set, err = l.fit(set, *r.Template); err != nil {
			return nil, err
		}
	}
	return &Format{Grammar: set.Grammar(), Tools: set, Warnings: l.warnings, PlainText: true}, nil
}

func (r *ToolRules) form() (tool.Option, error) {
	if r.Form == "" {
		return nil, nil
	}
	form, err := tool.FormNamed(r.Form)
	return tool.InForm(form), err
}

// A toolList is a file of tools that is being read.
type toolList struct {
	document
	tools    []tool.Tool
	schemas  map[string]string // by a tool's name, the JSON Pointer of its schema
	warnings []error
}

func (l *toolList) read(opts []grammar.Option) error {
	// The list may still be in a request, in MCP's result, or in the JSON-RPC response around that.
	list, pointer := l.root, ""
	for _, key := range []string{"result", "tools"} {
		if list.Get("nextCursor") != nil && list.Get("nextCursor").Kind == jsonvalue.String {
			l.warnings = append(l.warnings, l.fault(pointer+"/nextCursor", errors.New("the server has more tools than this page lists")))
		}
		if inner := list.Get(key); inner != nil {
			list, pointer = inner, pointer+"/"+key
		}
	}
	if list.Kind != jsonvalue.Array {
		return l.fault(pointer, fmt.Errorf(`found type %v, expected an array of tools, or an object with one as "tools"`, list.Kind))
	}
	for i := range list.Items {
		if err := l.add(&list.Items[i], fmt.Sprintf("%s/%d", pointer, i), opts); err != nil {
			return err
		}
	}
	return nil
}

// schemaKeys are OpenAI's, MCP's and Anthropic's names for a tool's schema.
var schemaKeys = []string{"parameters", "inputSchema", "input_schema"}

// otherToolKeys say nothing of a call's arguments.
var otherToolKeys = []string{"type", "name", "description", "strict", "title", "annotations", "outputSchema", "icons", "execution", "_meta"}

func (l *toolList) add(v *jsonvalue.Value, pointer string, opts []grammar.Option) error {
	if kind := v.Get("type"); kind != nil && kind.Text != "function" {
		return l.fault(pointer+"/type", fmt.Errorf(`found %s, expected "function"`, jsonvalue.Write(kind)))
	}
	if inner := v.Get("function"); inner != nil {
		v, pointer = inner, pointer+"/function"
	}
	name, description := v.Get("name"), cmp.Or(v.Get("description"), &jsonvalue.Value{Kind: jsonvalue.Null})
	switch {
	case name == nil || name.Kind != jsonvalue.String || name.Text == "":
		return l.fault(pointer, errors.New(`a tool must be an object whose "name" is a string, and not empty`))
	case l.schemas[name.Text] != "":
		return l.fault(pointer, fmt.Errorf("two tools are named %q", name.Text))
	case description.Kind == jsonvalue.Null:
		description = &jsonvalue.Value{}
	case description.Kind != jsonvalue.String:
		return l.fault(pointer+"/description", fmt.Errorf("found type %v, expected a string", description.Kind))
	}

	var schema []byte
	l.schemas[name.Text] = pointer
	for _, field := range v.Items {
		switch {
		case !slices.Contains(schemaKeys, field.Key):
		case schema != nil:
			return l.fault(pointer+"/"+field.Key, errors.New("the tool has a schema already"))
		default:
			schema, l.schemas[name.Text] = jsonvalue.Append(nil, &field), pointer+"/"+field.Key
		}
	}
	// Under a misspelt key, a schema would leave the tool without arguments.
	if i := slices.IndexFunc(v.Items, func(field jsonvalue.Value) bool {
		return field.Kind == jsonvalue.Object && !slices.Contains(otherToolKeys, field.Key)
	}); schema == nil && i >= 0 {
		return l.fault(pointer, fmt.Errorf("unknown field %q, expected the schema as one of %s", v.Items[i].Key, strings.Join(schemaKeys, ", ")))
	}
	l.tools = append(l.tools, tool.New(name.Text, description.Text, schema, opts...))
	return nil
}

func (l *toolList) choose(choice string) (tool.Option, error) {
	switch {
	case choice == "auto":
		return nil, nil
	case choice == "required":
		return tool.Required(), nil
	case l.schemas[choice] != "":
		return tool.Named(choice), nil
	}
	return nil, files.At(l.Name).Errorf("the tool choice is %q, expected auto, required or the name of one of these tools", choice)
}

// fit returns a set in the form of a chat template, which may still be in its tokenizer_config.json.
func (l *toolList) fit(set *tool.Set, template files.File) (*tool.Set, error) {
	text, err := templateIn(template)
	if err != nil {
		return nil, err
	}
	fitted, err := tokenizer.FitTools(text, set)
	if err != nil {
		return nil, files.At(template.Name).Wrap(errors.Unwrap(err))
	}
	if warning := toolform.Of(fitted.Form()).Warning; warning != nil {
		l.warnings = append(l.warnings, files.At(template.Name).Wrap(warning))
	}
	return fitted, nil
}

func templateIn(f files.File) (string, error) {
	config, err := jsonvalue.Parse(f.Text)
	if err != nil || config.Kind != jsonvalue.Object {
		if strings.TrimSpace(f.Text) == "" {
			return "", files.At(f.Name).Errorf("the chat template is empty")
		}
		return f.Text, nil
	}
	if template := config.Get("chat_template"); template != nil && template.Kind == jsonvalue.String {
		return template.Text, nil
	} else if template != nil {
		for _, name := range []string{"tool_use", "default"} {
			for _, named := range template.Items {
				if named.Follow("/name").Text == name {
					return named.Follow("/template").Text, nil
				}
			}
		}
	}
	return "", files.At(f.Name).Errorf(`found JSON without a "chat_template", expected a Jinja template or a tokenizer_config.json that has one`)
}

// locate gives an error of package tool the line in the schema of the tool that it names.
func (l *toolList) locate(err error) error {
	var name string
	e, isSchemas := errors.AsType[*grammar.SchemaError](err)
	if _, unnamed := fmt.Sscanf(err.Error(), "tool: %q:", &name); unnamed != nil {
		return files.At(l.Name).Wrap(errors.Unwrap(err))
	} else if !isSchemas {
		return l.fault(l.schemas[name], errors.Unwrap(err))
	}
	return l.fault(l.schemas[name]+e.Pointer, e.Err)
}
