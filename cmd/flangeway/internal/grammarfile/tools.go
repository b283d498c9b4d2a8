package grammarfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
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
	// Older requests have it as "functions".
	list, pointer := l.root, ""
	for _, key := range []string{"result", "tools", "functions"} {
		if list.Get("nextCursor") != nil && list.Get("nextCursor").Kind == jsonvalue.String {
			l.warnings = append(l.warnings, l.fault(pointer+"/nextCursor", errors.New("the server has more tools than this page lists")))
		}
		if inner := list.Get(key); inner != nil {
			list, pointer = inner, pointer+"/"+key
		}
	}
	if choice := l.root.Get("tool_choice"); choice != nil && choice.Kind != jsonvalue.Null && choice.Text != "auto" {
		l.warnings = append(l.warnings, l.fault("/tool_choice", errors.New("ignored: only the tools are read from here")))
	}
	if list.Get("name") != nil || list.Get("function") != nil {
		return l.add(list, pointer, opts)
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
var otherToolKeys = []string{
	"type", "name", "description", "strict", "title", "annotations", "outputSchema", "icons", "execution",
	"_meta", "meta", "cache_control", "input_examples", "allowed_callers",
}

func (l *toolList) add(v *jsonvalue.Value, pointer string, opts []grammar.Option) error {
	// To Anthropic a custom tool is a function, and to OpenAI it is one that takes free text.
	if kind := given(v, "type"); kind != nil && kind.Text != "function" && (kind.Text != "custom" || v.Get("input_schema") == nil) {
		return l.fault(pointer+"/type", fmt.Errorf(`found %s, expected "function"`, jsonvalue.Write(kind)))
	}
	if inner := v.Get("function"); inner != nil {
		if i := slices.IndexFunc(schemaKeys, func(key string) bool { return given(v, key) != nil }); i >= 0 {
			return l.fault(pointer+"/"+schemaKeys[i], errors.New(`the schema must be within "function", beside the name`))
		}
		v, pointer = inner, pointer+"/function"
	}
	name, description := v.Get("name"), cmp.Or(given(v, "description"), &jsonvalue.Value{Kind: jsonvalue.String})
	switch {
	case name == nil || name.Kind != jsonvalue.String || name.Text == "":
		return l.fault(pointer, errors.New(`a tool must be an object whose "name" is a string, and not empty`))
	case l.schemas[name.Text] != "":
		return l.fault(pointer, fmt.Errorf("two tools are named %q", name.Text))
	case description.Kind != jsonvalue.String:
		return l.fault(pointer+"/description", fmt.Errorf("found type %v, expected a string", description.Kind))
	}

	var schema []byte
	l.schemas[name.Text] = pointer
	for _, field := range v.Items {
		switch {
		case !slices.Contains(schemaKeys, field.Key) || field.Kind == jsonvalue.Null:
		case schema != nil:
			return l.fault(pointer+"/"+field.Key, errors.New("the tool has a schema already"))
		default:
			schema, l.schemas[name.Text] = jsonvalue.Append(nil, &field), pointer+"/"+field.Key
		}
	}
	// Under a misspelt key, a schema would leave the tool without arguments.
	if i := slices.IndexFunc(v.Items, func(field jsonvalue.Value) bool {
		listsObjects := field.Kind == jsonvalue.Array && len(field.Items) > 0 && field.Items[0].Kind == jsonvalue.Object
		return (field.Kind == jsonvalue.Object || listsObjects) && !slices.Contains(otherToolKeys, field.Key)
	}); schema == nil && i >= 0 {
		return l.fault(pointer, fmt.Errorf("unknown field %q, expected the schema as one of %s", v.Items[i].Key, strings.Join(schemaKeys, ", ")))
	}
	l.tools = append(l.tools, tool.New(name.Text, description.Text, schema, opts...))
	return nil
}

// given returns a field unless it is null, which is how SDKs save one that is not set.
func given(v *jsonvalue.Value, key string) *jsonvalue.Value {
	if field := v.Get(key); field != nil && field.Kind != jsonvalue.Null {
		return field
	}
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

var startsAsObject = regexp.MustCompile(`^\s*\{\s*["}]`)

func templateIn(f files.File) (string, error) {
	config, err := jsonvalue.Parse(f.Text)
	// Almost any text is a template, so a broken config would pass for one that knows no tools.
	isConfig := strings.HasSuffix(f.Name, ".json") || startsAsObject.MatchString(f.Text)
	if err != nil && isConfig {
		return "", files.Locate(f.Name, 1, err)
	}
	if !isConfig {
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
				if text := named.Follow("/template"); named.Follow("/name").Text == name && text.Kind == jsonvalue.String {
					return text.Text, nil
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
