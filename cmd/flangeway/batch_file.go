package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/textfile"
)

// A job is a line of a batch file.
type job struct {
	question
	line int
	id   json.RawMessage
	err  error // why it cannot be run
}

func (c *console) readJSONLines(path string) (file, error) {
	f, err := c.read(path)
	if err != nil {
		return f, err
	}
	return f, checkJSONLines(f)
}

// checkJSONLines refuses a file that starts with a JSON value over several lines, such as
// an array or what jq prints. Those of its lines that happen to be JSON would otherwise be
// run, and the rest would fail for no clear reason.
func checkJSONLines(f file) error {
	var first json.RawMessage
	if json.NewDecoder(strings.NewReader(f.text)).Decode(&first) != nil || !bytes.ContainsRune(first, '\n') {
		return nil
	}
	kind := jsonvalue.Object
	if first[0] == '[' {
		kind = jsonvalue.Array
	}
	line := textfile.PlaceOf(f.text, strings.IndexByte(f.text, first[0])).Line
	return inputError{place(f.name, line), fmt.Errorf("found a JSON %v over several lines, expected JSON Lines: each prompt on a line of its own, with no brackets or commas between them", kind)}
}

// A batchReader turns the lines of a batch file into jobs.
type batchReader struct {
	*console
	name     string
	defaults question
	style    []grammar.Option
	formats  map[string]*format // by their source, since lines tend to repeat a schema
}

func newBatchReader(c *console, name string, defaults question, style []grammar.Option) *batchReader {
	return &batchReader{c, name, defaults, style, map[string]*format{}}
}

// jobs returns a job for each line that is not blank.
func (r *batchReader) jobs(text string) (jobs []job) {
	for number, line := range textfile.Records(text) {
		j := job{question: r.defaults, line: number}
		j.err = r.parse(&j, line)
		jobs = append(jobs, j)
	}
	return jobs
}

func (r *batchReader) parse(j *job, line string) error {
	v, err := jsonvalue.Parse(line)
	if err != nil {
		return jsonError(r.name, j.line, err)
	}
	switch v.Kind {
	case jsonvalue.String:
		j.text = v.Text
	case jsonvalue.Object:
		err = r.parseFields(j, line, v)
	default:
		err = fmt.Errorf(`the line has type %v, expected a string or an object with "prompt"`, v.Kind)
	}
	switch {
	case err != nil:
	case strings.TrimSpace(j.text) == "":
		err = errors.New("the prompt is missing or empty")
	case j.format == nil:
		err = fmt.Errorf(`the line has no "schema"; %v`, errNoGrammar())
	default:
		return nil
	}
	return inputError{place(r.name, j.line), err}
}

func (r *batchReader) parseFields(j *job, line string, object *jsonvalue.Value) (err error) {
	var raw map[string]json.RawMessage // the tree does not say where a value ends
	if err := json.Unmarshal([]byte(line), &raw); err != nil {
		return err
	}
	j.id = raw["id"]
	for _, field := range object.Items {
		switch field.Key {
		case "id":
		case "prompt":
			j.text, err = stringField(field)
		case "system":
			j.system, err = stringField(field)
		case "schema":
			j.format, err = r.compile(string(raw["schema"]), j.line)
		default:
			err = fmt.Errorf("unknown field %q, expected prompt, id, system or schema", field.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func stringField(v jsonvalue.Value) (string, error) {
	if v.Kind != jsonvalue.String {
		return "", fmt.Errorf("%q has type %v, expected string", v.Key, v.Kind)
	}
	return v.Text, nil
}

// compile compiles a line's own schema, whose references start from the batch file.
func (r *batchReader) compile(schema string, line int) (*format, error) {
	if f := r.formats[schema]; f != nil {
		return f, nil
	}
	// To compileSchema this is line 1 of the batch file.
	unplaced := func(err error) error {
		if e, ok := err.(inputError); ok && (e.place == r.name || e.place == place(r.name, 1)) {
			err = e.err
		}
		return fmt.Errorf(`"schema": %w`, err)
	}
	f, err := compileSchema(file{r.name, schema}, r.style)
	if err != nil {
		return nil, unplaced(err)
	}
	for _, warning := range f.warnings {
		r.notef("warning: %s: %v", place(r.name, line), unplaced(warning))
	}
	r.inputs = append(r.inputs, f.referred...)
	r.formats[schema] = f
	return f, nil
}
