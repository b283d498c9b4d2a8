package remote

import (
	"errors"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/goschema"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/portable"
)

// schema returns g's schema as one JSON object that the server can read. It may allow more
// than g does, since the text is checked anyway.
func (d Dialect) schema(g *grammar.Grammar) (string, error) {
	source := string(g.Schema())
	if err := checkAlone(source); err != nil {
		return "", err
	}
	// llama.cpp refuses or misreads the bounds of 64-bit integers, which every Go int has.
	brief, err := goschema.Brief(source)
	if err != nil {
		return "", err
	}
	root, err := jsonvalue.Parse(brief)
	if err != nil || root.IsTrue() {
		return "{}", err
	}
	portable.Close(root, g.IsPrefix)
	if d == LlamaCpp {
		portable.UntieRoot(root)
		portable.Walk(root, simplifyPattern)
	}
	return portable.Write(root), nil
}

var errOtherDocument = unsupportedf("a server gets only one document, so put this one under $defs")

// checkAlone refuses a schema that needs a loader. Only compiling can tell, since a URI may be a subschema's own.
func checkAlone(source string) error {
	if !strings.Contains(source, `"$ref"`) {
		return nil
	}
	_, err := grammar.JSONSchema([]byte(source), grammar.Loader(func(string) ([]byte, error) { return nil, errOtherDocument }))
	if errors.Is(err, errOtherDocument) {
		return err
	}
	return nil
}

// simplifyPattern spells a pattern with only classes, groups and quantifiers, or else removes
// it. llama.cpp refuses one without anchors, and at an escape such as \d it drops the whole schema.
func simplifyPattern(schema *jsonvalue.Value) {
	pattern := schema.Get("pattern")
	if pattern == nil {
		return
	}
	item, err := regexpAsGBNF(pattern.Text)
	if err != nil || !strings.HasPrefix(pattern.Text, "^") || !strings.HasSuffix(pattern.Text, "$") {
		portable.Remove(schema, "pattern")
		return
	}
	pattern.Text = "^" + strings.NewReplacer(" ", "", `""`, "").Replace(item) + "$"
}
