package main

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/gosource"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

const schemaHelp = `Write the JSON Schema of a Go type, read from its source.

The schema is that of grammar.For, with comments as descriptions and typed constants
as enums. Nothing is built, run or downloaded: the package may have errors and missing
dependencies, as long as the type does not need them.

TYPE is written as in the package, such as Order, []Order or Page[shop.Item].

The exit status is 0 on success, 1 if the schema could not be saved, and 2 on wrong
usage or a type that has no schema.`

const schemaExamples = `  flangeway schema Order
  flangeway schema --dir internal/shop -o page.json 'Page[Order]'

  //go:generate flangeway schema -o order.json Order`

func (a *app) schemaCommand() *cobra.Command {
	var opts gosource.Options
	out := output{flag: "output"}
	cmd := &cobra.Command{
		Use:     "schema [flags] TYPE",
		Short:   "Write the JSON Schema of a Go type",
		Long:    schemaHelp,
		Example: schemaExamples,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return usagef("name one Go type, such as Order; --dir names its package's folder")
			}
			return a.writeSchema(args[0], opts, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&out.path, out.flag, "o", "-", "write the schema to `FILE`; - is standard output")
	flags.StringVarP(&opts.Dir, "dir", "C", ".", "read the package in `FOLDER`")
	flags.StringSliceVar(&opts.Tags, "tags", nil, "build `TAGS`, with commas between them")
	flags.BoolVar(&opts.Tests, "tests", false, "read the package's _test.go files too")
	return cmd
}

func (a *app) writeSchema(expression string, opts gosource.Options, out output) error {
	if filepath.Ext(out.path) == ".go" {
		return usagef("--output is %s, but a schema is JSON and not Go", out.path)
	}
	if err := a.checkOutputs(out); err != nil {
		return err
	}
	schema, err := gosource.Schema(expression, opts)
	if e, ok := errors.AsType[*goschema.Error](err); ok {
		return files.At(cmp.Or(e.Place, opts.Dir)).Errorf("%s: %w", e.Path, e.Err)
	} else if err != nil {
		return files.At(expression).Wrap(err)
	}
	return a.write(out, schema)
}
