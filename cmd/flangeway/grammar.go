package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/grammar"
)

// grammarFlags choose a grammar, and its style: how a schema is narrowed to the texts that
// a model writes best.
type grammarFlags struct {
	kinds                          []grammarFlag
	anyOrder, openObjects, compact bool

	tools *toolFlags // nil for a command that takes none

	quotesPrompt bool    // the prompt will be the source of a schema's quotations
	source       *string // or else this is, if it is not nil
}

// A grammarFlag gives a grammar in one language. It keeps every value, where other flags
// keep the last, so that no grammar goes unheeded.
type grammarFlag struct {
	name, usage string
	compiler    grammarfile.Compiler
	inline      bool // a value is the grammar itself, and not a file's name
	values      []string
}

func (f *grammarFlag) Type() string   { return "string" }
func (f *grammarFlag) String() string { return strings.Join(f.values, " ") }

func (f *grammarFlag) Set(value string) error {
	f.values = append(f.values, value)
	return nil
}

func (f *grammarFlags) register(flags *pflag.FlagSet) {
	f.kinds = []grammarFlag{
		{name: "schema", usage: "follow the JSON Schema in `FILE`", compiler: grammarfile.Schema},
		{name: "spec", usage: "write a valid spec of the catalog in `FILE`", compiler: grammarfile.Spec},
		{name: "regex", usage: "match the regular expression `PATTERN` from end to end", compiler: grammarfile.Regexp, inline: true},
		{name: "gbnf", usage: "follow the GBNF grammar in `FILE`", compiler: grammarfile.GBNF},
		{name: "lark", usage: "follow the Lark grammar in `FILE`", compiler: grammarfile.Lark},
		{name: "structural-tag", usage: "follow the structural tag in `FILE`", compiler: grammarfile.StructuralTag},
	}
	if f.tools != nil {
		f.kinds = append(f.kinds, grammarFlag{name: "tools", usage: "call the tools in `FILE`, which is OpenAI's list or an MCP server's", compiler: f.tools.Compile})
	}
	for i, kind := range f.kinds {
		flags.Var(&f.kinds[i], kind.name, kind.usage)
	}
	if f.tools != nil {
		f.tools.register(flags)
	}
	flags.BoolVar(&f.anyOrder, "any-order", false, "allow a schema's keys in any order")
	flags.BoolVar(&f.openObjects, "open-objects", false, "allow undeclared keys wherever a schema does")
	flags.BoolVar(&f.compact, "compact", false, "allow no whitespace in a schema's JSON, which saves tokens")
}

// style returns the options of the style flags.
func (f *grammarFlags) style() (opts []grammar.Option) {
	if !f.anyOrder {
		opts = append(opts, grammar.DeclaredOrder())
	}
	if !f.openObjects {
		opts = append(opts, grammar.ClosedObjects())
	}
	return append(opts, f.meaning()...)
}

// meaning returns the options that also hold when a text is judged.
func (f *grammarFlags) meaning() (opts []grammar.Option) {
	if f.compact {
		opts = append(opts, grammar.Compact())
	}
	if f.source != nil {
		opts = append(opts, grammar.Source(*f.source))
	}
	return opts
}

// read reads the grammar that a flag gives, if one does.
func (f *grammarFlags) read(c *console) (grammarfile.Source, error) {
	given := slices.DeleteFunc(slices.Clone(f.kinds), func(kind grammarFlag) bool { return kind.values == nil })
	switch {
	case len(given) == 0:
		return grammarfile.Source{}, nil
	case len(given) > 1:
		return grammarfile.Source{}, usagef("give --%s or --%s, not both", given[0].name, given[1].name)
	case len(given[0].values) > 1:
		return grammarfile.Source{}, usagef("give --%s only once", given[0].name)
	}
	file, err := given[0].read(c)
	return grammarfile.Source{File: file, Compiler: given[0].compiler}, err
}

func (f *grammarFlag) read(c *console) (files.File, error) {
	value := f.values[0]
	if f.inline {
		return files.File{Name: "--" + f.name, Text: value}, nil
	}
	file, err := c.read(value)
	if err != nil && json.Valid([]byte(value)) {
		err = usagef("--%s takes a file's name, or - for standard input, and not the JSON itself", f.name)
	}
	return file, err
}

// compile reads and compiles the grammar, for a command that cannot do without one.
func (f *grammarFlags) compile(c *console, opts []grammar.Option) (*grammarfile.Format, error) {
	source, err := f.read(c)
	if err != nil {
		return nil, err
	}
	format, err := source.Compile(opts...)
	if err != nil {
		return nil, err
	}
	if format == nil {
		var choices []string
		for _, kind := range f.kinds {
			choices = append(choices, "--"+kind.name)
		}
		return nil, usagef("give a grammar, with one of %s", strings.Join(choices, ", "))
	}
	return format, f.adopt(c, format)
}

// adopt is given all the formats that a command will use. It prints their warnings, counts
// their files among the inputs, and refuses a style flag that bears on none of them.
func (f *grammarFlags) adopt(c *console, formats ...*grammarfile.Format) error {
	if f.tools != nil {
		if err := f.tools.checkFormats(formats...); err != nil {
			return err
		}
	}
	for _, format := range formats {
		c.warn(format.Warnings)
		if !f.quotesPrompt {
			c.warn(format.Unquoted)
		}
		c.inputs = append(c.inputs, format.Referred...)
	}
	i := slices.Index([]bool{f.anyOrder, f.openObjects, f.compact, f.source != nil}, true)
	if i < 0 || slices.ContainsFunc(formats, (*grammarfile.Format).HasSchema) {
		return nil
	}
	return usagef("--%s applies only to a JSON Schema, and the grammar has none", []string{"any-order", "open-objects", "compact", "source"}[i])
}
