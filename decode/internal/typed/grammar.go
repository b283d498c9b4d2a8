// Package typed holds what a call for a Go value needs, in process and on a server.
package typed

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

var typeGrammars cache.Map[reflect.Type, grammar.Grammar]

// grammarWeight is a guess at a compiled grammar's bytes for each byte of its schema.
const grammarWeight = 64

// GrammarOf is [grammar.For] through a cache. A cached grammar serves only while the
// methods JSONSchema that it rests on give the same answers.
func GrammarOf[T any](opts ...grammar.Option) (*grammar.Grammar, error) {
	if len(opts) > 0 {
		return grammar.For[T](opts...) // options are functions, so they cannot be part of a key
	}
	t := reflect.TypeFor[T]()
	if g := typeGrammars.Get(t); g != nil && machine.Of(g).Codec.IsCurrent() {
		return g, nil
	}
	g, err := grammar.For[T]()
	if err != nil {
		return nil, err
	}
	typeGrammars.Put(nil, t, g, grammarWeight*len(g.Schema()))
	return g, nil
}

// AnyText returns the grammar that nil stands for.
var AnyText = sync.OnceValue(func() *grammar.Grammar {
	g, _ := grammar.Regexp(`(?s).*`) // it is well formed, and within all limits
	return g
})

// Marshal returns v as the JSON that g expects, by the rules of [goschema.Codec.Marshal].
// Only g.Check tells whether the value meets the schema.
func Marshal(g *grammar.Grammar, v any) (string, error) {
	if codec := machine.Of(g).Codec; codec != nil {
		return codec.Marshal(v)
	}
	return new(goschema.Codec).Marshal(v)
}

// LabelSchema is that of decode.Classify's answer, given its labels as JSON strings.
func LabelSchema(labels []string) []byte {
	return fmt.Appendf(nil, `{"type":"object","properties":{"label":{"enum":[%s]}},"required":["label"],"additionalProperties":false}`, strings.Join(labels, ","))
}
