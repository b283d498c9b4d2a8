package translate

import (
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

// schema returns g's schema as one JSON object that the server can read. It may allow more
// than g does, since the text is checked anyway.
func schema(g *grammar.Grammar, to Server) (string, error) {
	source, err := bundle(machine.Of(g).Source)
	if err != nil {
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
	if ref := portable.NamedReference(root); ref != "" {
		return "", unsupportedf("a server could not follow the reference to %q; make it a JSON Pointer into $defs", ref)
	}
	portable.Close(root, g.IsPrefix)
	if to == LlamaCpp || to == Ollama {
		portable.UntieRoot(root)
		portable.Walk(root, simplifyPattern)
	}
	return jsonvalue.Write(root), nil
}

// bundle joins a schema and the documents that it has loaded.
func bundle(source machine.Source) (string, error) {
	var documents []portable.Document
	isDynamic := false
	for _, d := range append([]machine.Document{{Text: source.Text}}, source.Loaded...) {
		root, err := jsonvalue.Parse(d.Text)
		if err != nil {
			return "", err
		}
		isDynamic = isDynamic || portable.IsDynamic(root)
		documents = append(documents, portable.Document{URI: d.URI, Root: root})
	}
	if isDynamic && (len(documents) > 1 || portable.NamedReference(documents[0].Root) != "") {
		return "", unsupportedf("a server gets one document without ids, where a $dynamicRef or $recursiveRef would change its meaning")
	}
	return portable.Bundle(documents), nil
}

// simplifyPattern spells a pattern with only classes, groups and quantifiers, or else removes
// it. llama.cpp refuses one without anchors, and at an escape such as \d it drops the whole schema.
func simplifyPattern(schema *jsonvalue.Value) {
	pattern := schema.Get("pattern")
	if pattern == nil {
		return
	}
	item := ""
	tree, err := regex.Parse(pattern.Text, regex.ECMAScript, "", machine.DefaultBudget())
	if err == nil {
		item, err = gbnfOf(tree, true, true)
	}
	if err != nil || !isAnchored(tree) {
		portable.Remove(schema, "pattern")
		return
	}
	pattern.Text = "^" + strings.NewReplacer(" ", "", `""`, "").Replace(item) + "$"
}
