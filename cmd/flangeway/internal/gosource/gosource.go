// Package gosource writes the JSON Schema of a Go type from its source code. It
// builds and runs nothing.
//
// A loader starts at the type and gathers the declarations that it mentions, from
// package to package. Only those go to go/types, so the rest of a package may be
// wrong or import what is missing. A describer then copies the result into a
// [goschema.Type], with the comments and constants that reflection cannot see. What
// could not be resolved is noted in that Type, and is an error only if
// [goschema.Write], which has all the rules of JSON, comes to need it.
package gosource

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// Options say which files are read. GOOS and GOARCH come from the environment.
type Options struct {
	Dir   string   // the package's folder; by default the current one
	Tags  []string // build tags
	Tests bool     // whether the folder's _test.go files count

	// Schemas does what grammar.TypeSchema does, for types that are named as in uuid.UUID, or with
	// the whole import path, or without a package.
	Schemas map[string]string
	Warn    func(error) // is told each warning; may be nil
}

// Schema returns the schema of a type, indented and with a final newline. The type
// is written as in the package: Order, []Order or Page[shop.Item].
func Schema(expression string, opts Options) ([]byte, error) {
	t, err := load(expression, opts)
	if err != nil {
		return nil, err
	}
	written, err := goschema.Write(t)
	if err != nil {
		return nil, err
	}
	g, err := grammar.JSONSchema([]byte(written.Text), func(o *settings.Grammar) { o.Schema = written.Options(o.Schema) })
	if e, ok := errors.AsType[*grammar.SchemaError](err); ok {
		err = (*schema.Error)(e) // which does not name the package
	}
	if err != nil {
		return nil, &goschema.Error{Place: t.Place, Path: expression, Err: err}
	}
	for _, warning := range g.Warnings() {
		// The source of quotations comes when the schema is used.
		if opts.Warn != nil && !errors.Is(warning, schema.ErrNoSource) {
			opts.Warn((*schema.Error)(warning))
		}
	}
	var out bytes.Buffer
	if err := json.Indent(&out, append(g.Schema(), '\n'), "", "  "); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func load(expression string, opts Options) (t *goschema.Type, err error) {
	// go/types is given wrong code on purpose, and passes on its own panics.
	defer func() {
		if r := recover(); r != nil {
			t, err = nil, fmt.Errorf("cannot check the declarations: %v", r)
		}
	}()
	opts.Dir = cmp.Or(opts.Dir, ".")
	l, err := newLoader(opts)
	if err != nil {
		return nil, err
	}
	root, err := l.root(expression, opts)
	if err != nil {
		return nil, err
	}
	c := newChecker(l)
	c.check(root.file.pkg)
	d := newDescriber(c)
	t = d.describe(c.info.Defs[root.name].Type(), root.node)
	if t.Name == "" && t.Err != nil {
		return nil, fmt.Errorf("package %s in %s: %w", root.file.pkg.name, opts.Dir, t.Err)
	}
	return t, d.give(opts.Schemas)
}
