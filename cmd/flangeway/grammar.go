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
	plainText bool // its texts need not be JSON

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

// compile reads the grammar and prints its warnings. It returns nil if no flag names one.
func (f *grammarFlags) compile(c *console, opts []grammar.Option) (*format, error) {
	chosen := -1
	for i, value := range f.values {
		if value == "" {
			continue
		}
		if chosen >= 0 {
			return nil, usagef("give --%s or --%s, not both", grammarKinds[chosen].flag, grammarKinds[i].flag)
		}
		chosen = i
	}
	if chosen < 0 {
		return nil, nil
	}
	source, err := grammarKinds[chosen].source(c, f.values[chosen])
	if err != nil {
		return nil, err
	}
	compiled, err := grammarKinds[chosen].compile(source, opts)
	if err != nil {
		return nil, err
	}
	for _, warning := range compiled.warnings {
		c.notef("warning: %v", warning)
	}
	return compiled, nil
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
