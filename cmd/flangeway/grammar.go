package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/grammar"
)

// A format is a grammar, with what a model must read to write well under it.
type format struct {
	grammar   *grammar.Grammar
	warnings  []error
	plainText bool            // its texts need not be JSON
	catalog   grammar.Catalog // of a spec
	referred  []string        // the paths of the files that a schema refers to

	schema       []byte // nil if it has none
	instructions string // what the schema leaves unsaid
	examples     []example
}

// An example is a question with its answer.
type example struct{ asked, answer string }

// grammarFlags choose a grammar.
type grammarFlags struct {
	values []string // by the index of grammarKinds
}

// A grammarKind is a flag that gives a grammar.
type grammarKind struct {
	flag, usage string
	inline      bool // the flag's value is the grammar itself, and not a file's name
	compile     compileFunc
}

type compileFunc func(file, []grammar.Option) (*format, error)

var grammarKinds = []grammarKind{
	{"schema", "follow the JSON Schema in `FILE`", false, compileSchema},
	{"spec", "write a valid spec of the catalog in `FILE`", false, compileCatalog},
	{"regex", "match the regular expression `PATTERN` from end to end", true, textKind("regular expression", grammar.Regexp)},
	{"gbnf", "follow the GBNF grammar in `FILE`", false, textKind("GBNF grammar", grammar.GBNF)},
	{"lark", "follow the Lark grammar in `FILE`", false, textKind("Lark grammar", grammar.Lark)},
}

// source returns the grammar that the flag's value gives.
func (k grammarKind) source(c *console, value string) (file, error) {
	if k.inline {
		return file{"--" + k.flag, value}, nil
	}
	source, err := c.read(value)
	switch {
	case err == nil:
		err = checkText(source)
	case json.Valid([]byte(value)):
		err = usagef("--%s takes a file's name, or - for standard input, and not the JSON itself", k.flag)
	}
	return source, err
}

func (f *grammarFlags) register(flags *pflag.FlagSet) {
	f.values = make([]string, len(grammarKinds))
	for i, kind := range grammarKinds {
		flags.StringVar(&f.values[i], kind.flag, "", kind.usage)
	}
}

// A grammarSource is a grammar as it was given. It is zero if none was.
type grammarSource struct {
	kind *grammarKind
	file
}

// read reads the grammar that a flag gives, if one does.
func (f *grammarFlags) read(c *console) (s grammarSource, err error) {
	var given string
	for i, value := range f.values {
		if value == "" {
			continue
		}
		if s.kind != nil {
			return s, usagef("give --%s or --%s, not both", s.kind.flag, grammarKinds[i].flag)
		}
		s.kind, given = &grammarKinds[i], value
	}
	if s.kind != nil {
		s.file, err = s.kind.source(c, given)
	}
	return s, err
}

// compile also prints the grammar's warnings. It returns nil for the zero source.
func (s grammarSource) compile(c *console, opts []grammar.Option) (*format, error) {
	if s.kind == nil {
		return nil, nil
	}
	compiled, err := s.kind.compile(s.file, opts)
	if err != nil {
		return nil, err
	}
	for _, warning := range compiled.warnings {
		c.notef("warning: %v", warning)
	}
	c.inputs = append(c.inputs, compiled.referred...)
	return compiled, nil
}

// require reads and compiles the grammar, for a command that cannot do without one.
func (f *grammarFlags) require(c *console, opts []grammar.Option) (*format, error) {
	source, err := f.read(c)
	if err != nil {
		return nil, err
	}
	if source.kind == nil {
		return nil, errNoGrammar()
	}
	return source.compile(c, opts)
}

func errNoGrammar() error {
	var choices []string
	for _, kind := range grammarKinds {
		choices = append(choices, "--"+kind.flag)
	}
	return usagef("give a grammar, with one of %s", strings.Join(choices, ", "))
}

// styleFlags narrow a schema to the texts that a model writes best. They are apart
// from grammarFlags, because to judge a text is to go by the schema's own meaning.
type styleFlags struct {
	anyOrder, openObjects, compact bool
}

func (f *styleFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.anyOrder, "any-order", false, "allow keys in any order, not only the schema's")
	flags.BoolVar(&f.openObjects, "open-objects", false, "allow undeclared keys wherever the schema does")
	flags.BoolVar(&f.compact, "compact", false, "allow no whitespace in JSON, which saves tokens")
}

func (f *styleFlags) options() (opts []grammar.Option) {
	if !f.anyOrder {
		opts = append(opts, grammar.DeclaredOrder())
	}
	if !f.openObjects {
		opts = append(opts, grammar.ClosedObjects())
	}
	if f.compact {
		opts = append(opts, grammar.Compact())
	}
	return opts
}
