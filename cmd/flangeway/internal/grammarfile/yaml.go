package grammarfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file turns YAML into JSON that has each value on the line where the YAML has it. So
// all that follows knows only JSON, and still names the right line.

const (
	mostYAMLBytes = 2 << 20  // its tree takes a hundred times the memory
	mostJSONBytes = 16 << 20 // aliases can multiply a text without bound
)

// yamlStart matches a text that, after its comments, opens a document, a block list or a block mapping.
var yamlStart = regexp.MustCompile(`^(?:\s|#.*\n)*(?:---|%YAML|- |(?:[\w$.-]+|"[^"\n]*"|'[^'\n]*'):\s)`)

// isYAML reports whether a file that is not JSON is meant as YAML.
func isYAML(f files.File) bool {
	switch strings.ToLower(filepath.Ext(f.Name)) {
	case ".yaml", ".yml":
		return true
	case ".json":
		return false
	}
	return yamlStart.MatchString(f.Text)
}

// yamlAsJSON returns the JSON of a file's one document. The error is a [*files.Error].
func yamlAsJSON(f files.File) (string, error) {
	if len(f.Text) > mostYAMLBytes {
		return "", files.At(f.Name).Wrap(machine.Fixed(mostYAMLBytes, "the YAML is too long; save it as JSON"))
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(f.Text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case err == io.EOF && root == nil:
			return "", files.At(f.Name).Errorf("the YAML is empty, expected a schema")
		case err == io.EOF:
			w := yamlWriter{name: f.Name, line: 1}
			err := w.value(root, 0)
			return w.json.String(), err
		case err != nil:
			return "", yamlSyntaxError(f.Name, err)
		case document.Content[0].ShortTag() == "!!null":
			// A last --- starts a document with nothing in it.
		case root != nil:
			return "", files.At(f.Name, document.Line).Errorf("a second YAML document starts here, expected one schema")
		default:
			root = document.Content[0]
		}
	}
}

// yamlSyntaxError takes the line out of the library's message, which is the only place that has it.
func yamlSyntaxError(name string, err error) error {
	place, reason := files.At(name), strings.TrimPrefix(err.Error(), "yaml: ")
	var line int
	if _, err := fmt.Sscanf(reason, "line %d:", &line); err == nil {
		place = files.At(name, line)
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return place.Errorf("malformed YAML: %s", reason)
}

type yamlWriter struct {
	name   string
	json   strings.Builder
	line   int // that the JSON has reached
	merged int // the entries that merge keys have brought in, which may never be written
}

func (w *yamlWriter) fault(err error) error { return files.At(w.name, w.line).Wrap(err) }

// reach goes down to a node's line. What an alias repeats lies above, and so stays on the alias's line.
func (w *yamlWriter) reach(n *yaml.Node) {
	for ; w.line < n.Line; w.line++ {
		w.json.WriteByte('\n')
	}
}

var (
	errDeepYAML = machine.Fixed(machine.MaxDepth, `the YAML nests too deeply, or an alias stands within its own anchor; use "$ref" for that`)
	errVastYAML = machine.Fixed(mostJSONBytes, "with its aliases written out, the YAML is too long")
)

func (w *yamlWriter) value(n *yaml.Node, depth int) error {
	switch {
	case depth >= machine.MaxDepth:
		return w.fault(errDeepYAML)
	case w.json.Len() > mostJSONBytes:
		return w.fault(errVastYAML)
	case n.Kind == yaml.AliasNode:
		return w.value(n.Alias, depth)
	case n.Kind == yaml.MappingNode:
		return w.mapping(n, depth)
	case n.Kind == yaml.SequenceNode:
		return w.sequence(n, depth)
	}
	text, err := yamlScalar(n)
	if err != nil {
		return w.fault(err)
	}
	w.json.WriteString(text)
	return nil
}

func (w *yamlWriter) sequence(n *yaml.Node, depth int) error {
	w.json.WriteByte('[')
	for i, item := range n.Content {
		if i > 0 {
			w.json.WriteByte(',')
		}
		w.reach(item)
		if err := w.value(item, depth+1); err != nil {
			return err
		}
	}
	w.json.WriteByte(']')
	return nil
}

func (w *yamlWriter) mapping(n *yaml.Node, depth int) error {
	entries, err := w.entries(n, depth)
	if err != nil {
		return err
	}
	w.json.WriteByte('{')
	for i, e := range entries {
		if i > 0 {
			w.json.WriteByte(',')
		}
		// A block starts below its key, and the key's line is the one that people look for.
		w.reach(e.place)
		w.json.WriteString(jsonvalue.Quote(e.key) + ":")
		if err := w.value(e.value, depth+1); err != nil {
			return err
		}
	}
	w.json.WriteByte('}')
	return nil
}

type yamlEntry struct {
	key          string
	place, value *yaml.Node
}

// entries returns those of a mapping, with the ones that the key << brings in and no own key overrides.
func (w *yamlWriter) entries(n *yaml.Node, depth int) (entries []yamlEntry, err error) {
	taken := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key := unaliased(n.Content[i])
		if key.Kind != yaml.ScalarNode {
			return nil, files.At(w.name, key.Line).Errorf("a key is a list or a mapping, expected a string; does it lack quotes?")
		} else if taken[key.Value] {
			return nil, files.At(w.name, key.Line).Errorf("the key %q is repeated", key.Value)
		}
		taken[key.Value] = true
	}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.ShortTag() != "!!merge" {
			entries = append(entries, yamlEntry{unaliased(key).Value, key, value})
			continue
		}
		merged, err := w.merge(key, unaliased(value), depth+1)
		if err != nil {
			return nil, err
		}
		for _, e := range merged {
			if !taken[e.key] {
				entries, taken[e.key] = append(entries, e), true
			}
		}
	}
	return entries, nil
}

// merge returns the entries of the mapping under a merge key, or of each in a list.
func (w *yamlWriter) merge(key, n *yaml.Node, depth int) (all []yamlEntry, err error) {
	const mostMerged = 1 << 19
	sources, at := []*yaml.Node{n}, files.At(w.name, key.Line)
	if n.Kind == yaml.SequenceNode {
		sources = n.Content
	}
	for _, source := range sources {
		source = unaliased(source)
		switch w.merged += 1 + len(source.Content)/2; {
		case source.Kind != yaml.MappingNode:
			return nil, at.Errorf("<< takes a mapping, or a list of them")
		case depth >= machine.MaxDepth:
			return nil, at.Wrap(errDeepYAML)
		case w.merged > mostMerged:
			return nil, at.Wrap(machine.Fixed(mostMerged, "the YAML merges too many keys"))
		}
		entries, err := w.entries(source, depth)
		if err != nil {
			return nil, err
		}
		w.merged += len(entries)
		all = append(all, entries...)
	}
	return all, nil
}

func unaliased(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func yamlScalar(n *yaml.Node) (string, error) {
	switch tag := n.ShortTag(); tag {
	case "!!str", "!!timestamp", "!!merge": // JSON has no dates, so they stay as they were written
		return jsonvalue.Quote(n.Value), nil
	case "!!null":
		return "null", nil
	case "!!bool", "!!int", "!!float":
	default:
		return "", fmt.Errorf("JSON has nothing for the tag %s", tag)
	}
	// A number that JSON has too keeps all its digits.
	if v, err := jsonvalue.Parse(n.Value); err == nil && v.Kind == jsonvalue.Number {
		return v.Text, nil
	}
	if digits := strings.TrimLeft(n.Value, "+-"); len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789") == "" {
		return "", fmt.Errorf("versions of YAML disagree on what %s is; put it in quotes, or drop its leading zeros", n.Value)
	}
	var decoded any
	if err := n.Decode(&decoded); err != nil {
		return "", errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if x, ok := decoded.(float64); ok {
		if math.IsInf(x, 0) || math.IsNaN(x) {
			return "", errors.New("JSON has no NaN or Infinity")
		}
		return strconv.FormatFloat(x, 'g', -1, 64), nil
	}
	return fmt.Sprint(decoded), nil
}
