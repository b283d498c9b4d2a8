package question

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A File is questions in JSON Lines, with what holds for a line that does not say otherwise.
type File struct {
	files.File
	System  string
	Grammar grammarfile.Source
	Style   []grammar.Option       // for that grammar, and for the lines' own schemas
	Tools   *grammarfile.ToolRules // nil if a line cannot have tools

	// Answered means that each line has "expected". Its examples then have that too, and otherwise "output".
	Answered bool
}

// A List is what a [File] asks.
type List struct {
	Name    string
	Lines   []Line                // those that are not blank
	Formats []*grammarfile.Format // all that were compiled for it, each once
}

// A Line is a question in a file.
type Line struct {
	Question
	Number   int
	ID       json.RawMessage
	Expected string // the right answer, if the file is answered
	Err      error  // why the line cannot be asked
}

// Read compiles the grammars afresh, and parses the lines. A line fails alone, unless all
// do: that is more likely the wrong file than many slips. Errors are [*files.Error]s.
func (f File) Read() (List, error) {
	format, err := f.Grammar.Compile(f.Style...)
	if err != nil {
		return List{}, err
	}
	if err := f.checkLayout(); err != nil {
		return List{}, err
	}
	r := reader{file: f, list: List{Name: f.Name}, bySource: map[source]*grammarfile.Format{}}
	if format != nil {
		r.list.Formats = append(r.list.Formats, format)
	}
	for record, err := range f.Records() {
		line := Line{Question: Question{System: f.System, Format: format}, Number: record.Number}
		if err != nil {
			line.Err = err
		} else if v, err := jsonvalue.Parse(record.Text); err != nil {
			line.Err = files.Locate(f.Name, record.Number, err)
		} else if err := r.parse(&line, record.Text, v); err != nil {
			line.Err = files.At(f.Name, record.Number).Wrap(err)
		}
		r.list.Lines = append(r.list.Lines, line)
	}
	if faults := r.list.Faults(); len(faults) > 0 && len(faults) == len(r.list.Lines) {
		return List{}, faults[0]
	}
	return r.list, nil
}

// Faults returns the errors of the lines that have one.
func (l List) Faults() (faults []error) {
	for _, line := range l.Lines {
		if line.Err != nil {
			faults = append(faults, line.Err)
		}
	}
	return faults
}

// checkLayout refuses a file that starts with a JSON value over several lines, such as
// an array or what jq prints. Those of its lines that happen to be JSON would otherwise be
// run, and the rest would fail for no clear reason.
func (f File) checkLayout() error {
	text := files.UnixNewlines(f.Text)
	var first json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&first) != nil || !bytes.ContainsRune(first, '\n') {
		return nil
	}
	kind := jsonvalue.Object
	if first[0] == '[' {
		kind = jsonvalue.Array
	}
	line := files.PositionOf(text, strings.IndexByte(text, first[0])).Line
	return files.At(f.Name, line).Errorf("found a JSON %v over several lines, expected JSON Lines: each prompt on a line of its own, with no brackets or commas between them", kind)
}

// A reader parses the lines of a file.
type reader struct {
	file     File
	list     List
	bySource map[source]*grammarfile.Format // since lines tend to repeat a schema
}

// A source is what a line's own format is compiled from.
type source struct{ field, text, choice string }

// parse fills in a line from its text, which was parsed as v.
func (r *reader) parse(line *Line, text string, v *jsonvalue.Value) (err error) {
	switch {
	case v.Kind == jsonvalue.Object:
		err = r.parseFields(line, text, v)
	case r.file.Answered:
		err = fmt.Errorf(`the line has type %v, expected an object with "prompt" and "expected"`, v.Kind)
	case v.Kind == jsonvalue.String:
		line.Text = v.Text
	default:
		err = fmt.Errorf(`the line has type %v, expected a string or an object with "prompt"`, v.Kind)
	}
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(line.Text) == "":
		return errors.New("the prompt is missing or empty")
	case line.Format == nil:
		return errors.New(`the line has no "schema"; give a grammar, with a flag such as --schema`)
	}
	return parseAnswers(line, text, v, r.file.Answered)
}

func (r *reader) parseFields(line *Line, text string, object *jsonvalue.Value) (err error) {
	if id := object.Get("id"); id != nil { // first, so that a fault is reported with it
		line.ID = json.RawMessage(files.Spelling(text, id))
	}
	known := []string{"prompt", "id", "system", "schema", "examples"}
	if r.file.Tools != nil {
		known = append(known, "tools", "tool_choice")
	}
	if r.file.Answered {
		known = append(known, "expected")
	}
	for _, field := range object.Items {
		switch {
		case !slices.Contains(known, field.Key):
			err = fmt.Errorf("unknown field %q, expected one of %s", field.Key, strings.Join(known, ", "))
		case field.Key == "prompt":
			line.Text, err = stringField(&field)
		case field.Key == "system":
			line.System, err = stringField(&field)
		case field.Key == "schema":
			line.Format, err = r.compile(source{field: "schema", text: files.Spelling(text, &field)}, grammarfile.Schema, line.Number)
		}
		if err != nil {
			return err
		}
	}
	return r.parseTools(line, text, object)
}

func stringField(v *jsonvalue.Value) (string, error) {
	if v.Kind != jsonvalue.String {
		return "", fmt.Errorf("%q has type %v, expected string", v.Key, v.Kind)
	}
	return v.Text, nil
}

// compile compiles a line's own schema or tools, whose references start from the file.
func (r *reader) compile(s source, compiler grammarfile.Compiler, number int) (*grammarfile.Format, error) {
	if f := r.bySource[s]; f != nil {
		return f, nil
	}
	name := r.file.Name
	// Package grammarfile takes the schema for the whole file, and so for its first line.
	unplaced := func(err error) error {
		if e, ok := err.(*files.Error); ok && (e.Place == files.At(name) || e.Place == files.At(name, 1)) {
			err = e.Err
		}
		return fmt.Errorf("%q: %w", s.field, err)
	}
	f, err := compiler(files.File{Name: name, Text: s.text}, r.file.Style...)
	if err != nil {
		return nil, unplaced(err)
	}
	for _, warnings := range [][]error{f.Warnings, f.Unquoted} {
		for i, warning := range warnings {
			warnings[i] = files.At(name, number).Wrap(unplaced(warning))
		}
	}
	r.bySource[s], r.list.Formats = f, append(r.list.Formats, f)
	return f, nil
}
