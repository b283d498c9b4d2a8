package notation

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// Without a vocabulary no text shows which ids a grammar names, so they are checked here.
func TestToken(t *testing.T) {
	for source, want := range map[string]rules.Token{
		"<|a b|>":     {Names: []string{"<|a b|>"}},
		"<[1-5, 9]>":  {IDs: []rules.IDRange{{Lo: 1, Hi: 5}, {Lo: 9, Hi: 9}}},
		"<[^128000]>": {IDs: []rules.IDRange{{Lo: 128000, Hi: 128000}}, Except: true},
		"<[*]>":       {Except: true},
	} {
		s := NewScanner(source+">", machine.DefaultBudget())
		assert.Equal(t, want, s.Token(), source)
		assert.Equal(t, ">", s.Rest(), source)
	}
}
