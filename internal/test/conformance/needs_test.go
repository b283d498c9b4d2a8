package conformance

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// TestNeeds prints the least limits, within a quarter, under which all of MaskBench compiles
// and has its masks filled. It starts from 1, and raises each limit that is passed.
func TestNeeds(t *testing.T) {
	if *data == "" {
		t.Skip("needs the corpora: give -data")
	}
	cases, err := corpus.MaskBench(*data, regexp.MustCompile(*match))
	require.NoError(t, err)
	v, err := fixture.Llama3()
	require.NoError(t, err)
	s := newSpeller(v)

	var limits grammar.Limits
	fields, neediest := reflect.ValueOf(&limits).Elem(), map[string]string{}
	for _, field := range fields.Fields() {
		field.SetInt(1)
	}
	for _, c := range cases {
		if passed := s.replay(c, grammar.Limits{}); !assert.Nil(t, passed, "%s, under the defaults", c.Name) {
			continue
		}
		for passed := s.replay(c, limits); passed != nil; passed = s.replay(c, limits) {
			fields.FieldByName(passed.Limit).SetInt(int64(passed.Value + passed.Value/4 + 1))
			neediest[passed.Limit] = c.Name
		}
	}
	for field, value := range fields.Fields() {
		fmt.Printf("%-15s %10d  %s\n", field.Name, value.Int(), neediest[field.Name])
	}
}

// replay follows a case's instances under masks, and returns the limit that is passed, if any.
func (s *speller) replay(c corpus.Case, limits grammar.Limits) (passed *grammar.LimitError) {
	fails := func(err error) bool {
		errors.As(err, &passed)
		return err != nil
	}
	g, err := grammar.JSONSchema([]byte(c.Schema), grammar.WithLimits(limits))
	if fails(err) {
		return passed
	}
	bound, err := constraint.New(g, s.Vocabulary)
	if fails(err) {
		return passed
	}
	mask := s.NewMask()
	for _, instance := range c.Instances {
		fails(g.Check(instance.Text))
		for m, rest := bound.Start(), instance.Text; passed == nil && !fails(m.Fill(mask)); {
			token, ok := s.longest(rest, mask)
			if !ok || fails(m.Accept(token)) {
				break
			}
			rest = rest[len(s.Piece(token)):]
		}
	}
	return passed
}
