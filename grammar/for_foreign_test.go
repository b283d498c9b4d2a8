package grammar_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

// A serial stands for a type of another package. Like many, it only strips the quotes.
type serial struct{ n int }

func (s *serial) UnmarshalJSON(data []byte) (err error) {
	s.n, err = strconv.Atoi(strings.Trim(string(data), `"`))
	return err
}

type foreignFields struct {
	Tagged serial    `jsonschema:"pattern=^\\d{1,4}$"`
	Number []serial  `jsonschema:"type=integer,minimum=0,maximum=99,maxItems=2"`
	Day    time.Time `jsonschema:"format=date"`
	Net    netip.Prefix
	Peer   netip.AddrPort
}

func TestForeignTypesUnmarshal(t *testing.T) {
	t.Parallel()
	walksUnmarshal[foreignFields](t)
	const text = `{"Tagged":"12","Number":[3],"Day":"2024-02-29T00:00:00Z","Net":"10.0.0.0/8","Peer":"[::1]:80"}`
	assert.NoError(t, forType[foreignFields](t).Check(text))
	refuses[foreignFields](t, strings.Replace(text, `"12"`, `"\u00312"`, 1), strings.Replace(text, "T00", "T01", 1))
}

func TestTypeSchema(t *testing.T) {
	type order struct {
		ID    serial
		Parts map[string]*serial
		Note  string
		When  time.Time
	}
	opts := []grammar.Option{
		grammar.TypeSchema[*serial](`{"type": "string", "pattern": "^[1-9]$"}`),
		grammar.TypeSchema[time.Time](`{"type": "string", "format": "date"}`),
		grammar.TypeSchema[regexp.Regexp](`{"format": "regex"}`), // it need not occur
	}
	g := forType[order](t, opts...)
	assert.Empty(t, g.Warnings())
	const text = `{"ID":"1","Parts":{"a":"2","b":null},"Note":"\u0026","When":"2024-02-29T00:00:00Z"}`
	assert.NoError(t, g.Check(text))
	assert.NoError(t, json.Unmarshal([]byte(text), new(order)))
	for _, change := range [][2]string{{`"1"`, `1`}, {`"2"`, `"22"`}, {`"2"`, `"\u0032"`}, {"T00:00:00Z", ""}} {
		assert.False(t, g.IsComplete(strings.Replace(text, change[0], change[1], 1)), change)
	}

	g = forType[shirtSize](t, grammar.TypeSchema[shirtSize](`{"enum": ["XL"]}`))
	assert.True(t, g.IsComplete(`"XL"`), "the option takes the method's place")
	assert.False(t, g.IsComplete(`"S"`))
}

func TestTypeSchemaErrors(t *testing.T) {
	type row struct {
		Name sql.NullString `json:",omitzero"`
		N    uint8          `json:",omitzero"`
	}
	for want, opts := range map[string][]grammar.Option{
		"row.Name: the schema that is given has the type string": {grammar.TypeSchema[sql.NullString](`{"type": "string"}`)},
		"row.N: with what uint8 reads, nothing can match":        {grammar.TypeSchema[uint8](`{"minimum": 300}`)},
		"the option TypeSchema[uint8]: line 1":                   {grammar.TypeSchema[uint8](`{`)},
		"it is given twice":                                      {grammar.TypeSchema[uint8](`{}`), grammar.TypeSchema[*uint8](`{}`)},
	} {
		_, err := grammar.For[row](opts...)
		assert.ErrorContains(t, err, want)
	}
}

func TestWarningsOfATypeStayWithItsGrammar(t *testing.T) {
	type span struct {
		To int `json:"to" validate:"gtfield=From"`
	}
	type plan struct{ A, B span }
	g := forType[plan](t)
	composed, err := grammar.Compose(grammar.Literal("> "), g)
	require.NoError(t, err)
	for _, g := range []*grammar.Grammar{g, composed} {
		require.Len(t, g.Warnings(), 1)
		assert.ErrorContains(t, g.Warnings()[0], "validate at #/$defs/span/properties/to: plan.A.To: gtfield=From is not enforced")
	}
}

func ExampleTypeSchema() {
	type Filter struct {
		Match *regexp.Regexp `json:"match" validate:"required"`
	}
	g, err := grammar.For[Filter](grammar.TypeSchema[regexp.Regexp](`{"pattern": "^[a-z]+([|][a-z]+)*$"}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.Status(`{"match": "oak|elm"}`))
	fmt.Println(g.Status(`{"match": "(`))
	// Output:
	// complete
	// invalid
}
