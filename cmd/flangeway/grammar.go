package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/grammar"
)

// A format is a grammar, with what a model must read to write well under it.
type format struct {
	grammar  *grammar.Grammar
	warnings []error

	schema       []byte // nil if it has none
	instructions string // what the schema leaves unsaid
	examples     []example
}

// An example is a question with its answer.
type example struct{ asked, answer string }

// grammarFlags choose a grammar.
type grammarFlags struct {
	paths []string // by the index of grammarKinds
}

// grammarKinds has a flag for each kind of file that holds a grammar.
var grammarKinds = []struct {
	flag, usage string
	compile     func(file, []grammar.Option) (*format, error)
}{
	{"schema", "follow the JSON Schema in `FILE`", compileSchema},
	{"spec", "write a valid spec of the catalog in `FILE`", compileCatalog},
}

func (f *grammarFlags) register(flags *pflag.FlagSet) {
	f.paths = make([]string, len(grammarKinds))
	for i, kind := range grammarKinds {
		flags.StringVar(&f.paths[i], kind.flag, "", kind.usage)
	}
}

// compile reads the grammar and prints its warnings. It returns nil if no flag names one.
func (f *grammarFlags) compile(c *console, opts []grammar.Option) (*format, error) {
	chosen := -1
	for i, path := range f.paths {
		if path == "" {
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
	source, err := c.read(f.paths[chosen])
	if err != nil && json.Valid([]byte(f.paths[chosen])) {
		return nil, usagef("--%s takes a file's name, or - for standard input, and not the JSON itself", grammarKinds[chosen].flag)
	} else if err != nil {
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
		choices = append(choices, "--"+kind.flag+" FILE")
	}
	return usagef("give a grammar: %s", strings.Join(choices, " or "))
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
