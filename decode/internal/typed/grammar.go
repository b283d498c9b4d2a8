// Package typed holds what a call for a Go value needs, in process and on a server.
package typed

import (
	"reflect"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cache"
)

var typeGrammars = cache.New[reflect.Type, *grammar.Grammar]()

// grammarWeight is a guess at a compiled grammar's bytes for each byte of its schema.
const grammarWeight = 64

// GrammarOf is [grammar.For] through a cache.
func GrammarOf[T any]() (*grammar.Grammar, error) {
	t := reflect.TypeFor[T]()
	if g, ok := typeGrammars.Get(t); ok {
		return g, nil
	}
	g, err := grammar.For[T]()
	if err != nil {
		return nil, err
	}
	typeGrammars.Put(t, g, grammarWeight*len(g.Schema()))
	return g, nil
}
