package main

// #include "flangeway.h"
import "C"

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// A compiled is a constraint with its grammar, which has the warnings.
type compiled struct {
	*constraint.Constraint
	grammar *grammar.Grammar
}

var constraints = table[compiled]{kind: "constraint"}

// A compiler makes a grammar, and keeps nothing of its source's memory.
type compiler func(source []byte, opts ...grammar.Option) (*grammar.Grammar, error)

var compilers = map[C.flangeway_language]compiler{
	C.FLANGEWAY_JSON_SCHEMA:    grammar.JSONSchema,
	C.FLANGEWAY_REGEX:          ofText(grammar.Regexp),
	C.FLANGEWAY_GBNF:           ofText(grammar.GBNF),
	C.FLANGEWAY_LARK:           ofText(grammar.Lark),
	C.FLANGEWAY_STRUCTURAL_TAG: grammar.StructuralTag,
}

func ofText(compile func(string, ...grammar.Option) (*grammar.Grammar, error)) compiler {
	return func(source []byte, opts ...grammar.Option) (*grammar.Grammar, error) {
		return compile(string(source), opts...)
	}
}

//export constraintNew
func constraintNew(vocabulary C.flangeway_vocabulary, language C.flangeway_language, source *C.char, size C.size_t, written *C.char,
	result *C.flangeway_constraint, message **C.char,
) C.flangeway_status {
	return answer(result, message, func() (h C.flangeway_constraint, _ error) {
		v, err := vocabularies.get(vocabulary.id)
		if err != nil {
			return h, err
		}
		compile, ok := compilers[language]
		if !ok {
			return h, fmt.Errorf("there is no language %d", int(language))
		}
		text, err := bytesAt("source", source, size)
		if err != nil {
			return h, err
		}
		o, err := readOptions(C.GoString(written))
		if err != nil {
			return h, err
		}
		c, err := o.compile(compile, text, v)
		if err != nil {
			return h, failure{badGrammar, err}
		}
		h.id = constraints.add(c)
		return h, nil
	})
}

//export constraintWarnings
func constraintWarnings(h C.flangeway_constraint, buffer *C.char, capacity C.size_t, size *C.size_t, message **C.char) C.flangeway_status {
	return answerBytes(buffer, capacity, size, message, func() (lines []byte, _ error) {
		c, err := constraints.get(h.id)
		if err != nil {
			return nil, err
		}
		for _, w := range c.grammar.Warnings() {
			lines = fmt.Appendln(lines, strings.ReplaceAll(w.Error(), "\n", `\n`)) // a key may hold a line break
		}
		return lines, nil
	})
}

//export constraintFree
func constraintFree(h C.flangeway_constraint, message **C.char) C.flangeway_status {
	return call(message, func() error { return constraints.free(h.id) })
}
