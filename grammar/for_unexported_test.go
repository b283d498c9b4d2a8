package grammar_test

import (
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func TestForSkipsUnexportedFieldsAtAnyDepth(t *testing.T) {
	g, err := grammar.For[struct {
		Name string
		Lock sync.Mutex
		User *url.Userinfo
		_    chan int
	}]()
	require.NoError(t, err)
	assert.NoError(t, g.Check(`{"Name":"a","Lock":{},"User":null}`))
}
