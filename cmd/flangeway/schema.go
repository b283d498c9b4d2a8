package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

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
  flangeway schema --type-schema 'xid.ID={"pattern": "^[0-9a-v]{19}[0g]$"}' Order

  //go:generate flangeway schema -o order.json Order`

func (a *app) schemaCommand() *cobra.Command {
	var opts gosource.Options
	var given []string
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
			opts.Schemas = map[string]string{}
			for _, pair := range given {
				name, schema, ok := strings.Cut(pair, "=")
				if _, isTaken := opts.Schemas[name]; !ok || isTaken {
					return usagef("--type-schema is %s; write TYPE=JSON, once for each type", pair)
				}
				opts.Schemas[name] = schema
			}
			return a.writeSchema(args[0], opts, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&out.path, out.flag, "o", "-", "write the schema to `FILE`; - is standard output")
	flags.StringVarP(&opts.Dir, "dir", "C", ".", "read the package in `FOLDER`")
	flags.StringSliceVar(&opts.Tags, "tags", nil, "build `TAGS`, with commas between them")
	flags.BoolVar(&opts.Tests, "tests", false, "read the package's _test.go files too")
	flags.StringArrayVar(&given, "type-schema", nil, "give a type a schema, as `TYPE=JSON`; may repeat")
	return cmd
}

func (a *app) writeSchema(expression string, opts gosource.Options, out output) error {
	if filepath.Ext(out.path) == ".go" {
		return usagef("--output is %s, but a schema is JSON and not Go", out.path)
	}
	if err := a.checkOutputs(out); err != nil {
		return err
	}
	locate := func(err error) error {
		if e, ok := errors.AsType[*goschema.Error](err); ok {
			return files.At(cmp.Or(e.Place, opts.Dir)).Errorf("%s: %w", e.Path, e.Err)
		}
		return files.At(expression).Wrap(err)
	}
	opts.Warn = func(warning error) { a.warn([]error{locate(warning)}) }
	schema, err := gosource.Schema(expression, opts)
	if err != nil {
		return locate(err)
	}
	return a.write(out, schema)
}
