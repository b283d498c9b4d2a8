package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/internal/goschema"
	"github.com/flangeway/flangeway/internal/gosource"
)

func init() { commands = append(commands, (*app).schemaCommand) }

const goTypeHelp = `Write the JSON Schema of a Go type, read from its source.

The schema is that of grammar.For, with comments as descriptions and typed constants
as enums. Nothing is built, run or downloaded: the package may have errors and missing
dependencies, as long as the type does not need them.

TYPE is written as in the package, such as Order, []Order or Page[shop.Item].

The exit status is 0 on success, 1 if the schema could not be saved, and 2 on wrong
usage or a type that has no schema.`

const goTypeExamples = `  flangeway schema Order
  flangeway schema --dir internal/shop -o page.json 'Page[Order]'

  //go:generate flangeway schema -o order.json Order`

func (a *app) schemaCommand() *cobra.Command {
	var opts gosource.Options
	var output string
	cmd := &cobra.Command{
		Use:     "schema [flags] TYPE",
		Short:   "Write the JSON Schema of a Go type",
		Long:    goTypeHelp,
		Example: goTypeExamples,
		PreRunE: refuseEmpty("output", "dir"),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return usagef("name one Go type, such as Order; --dir names its package's folder")
			}
			return a.writeGoType(args[0], opts, output)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.StringVarP(&opts.Dir, "dir", "C", ".", "read the package in `FOLDER`")
	flags.StringSliceVar(&opts.Tags, "tags", nil, "build `TAGS`, with commas between them")
	flags.BoolVar(&opts.Tests, "tests", false, "read the package's _test.go files too")
	return cmd
}

func (a *app) writeGoType(expression string, opts gosource.Options, output string) error {
	schema, err := gosource.Schema(expression, opts)
	if e, ok := errors.AsType[*goschema.Error](err); ok {
		return inputError{cmp.Or(e.Place, opts.Dir), fmt.Errorf("%s: %w", e.Path, e.Err)}
	} else if err != nil {
		return inputError{expression, err}
	}
	if output == "" || output == "-" {
		_, err = a.stdout.Write(schema)
		return err
	}
	if err := saveWhole(output, schema); err != nil {
		return fmt.Errorf("cannot write %s: %w", output, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
