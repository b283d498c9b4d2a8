package goschema

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// writeField writes a struct whose only field, F, has the type of example.
func writeField(example any, tag string) (string, error) {
	field := reflect.StructField{Name: "F", Type: reflect.TypeOf(example), Tag: reflect.StructTag(tag)}
	return writeText(reflect.StructOf([]reflect.StructField{field}))
}

func writeText(t reflect.Type) (string, error) {
	written, err := Write(Reflect(t))
	if err != nil {
		return "", err
	}
	return written.Text, nil
}

func parse(t *testing.T, source string) *value {
	v, err := jsonvalue.Parse(source)
	require.NoError(t, err)
	return v
}

type (
	size     string
	opaque   struct{}
	word     string
	broken   int
	nervous  int
	odd      int
	Either   struct{ A, B bool }
	loop     *[]loop
	timeLink *time.Time
)

func (size) JSONSchema() string            { return `{"enum": ["S", "L"], "description": "a size"}` }
func (*opaque) UnmarshalJSON([]byte) error { return nil }
func (*word) UnmarshalText([]byte) error   { return nil }
func (broken) JSONSchema() string          { return `{"enum": [1,]}` }
func (nervous) JSONSchema() string         { panic("not ready") }
func (odd) JSONSchema(int) string          { return "{}" }
func (Either) JSONSchema() string          { return `{"minProperties": 1}` }

func TestTags(t *testing.T) {
	for _, c := range []struct {
		example   any
		tag, want string
	}{
		{"", `jsonschema:"the city, in English"`, `{"type":"string","description":"the city, in English"}`},
		{"", `jsonschema:"the city,minLength=1"`, `{"type":"string","minLength":1,"description":"the city"}`},
		{"", `jsonschema:"title=T,description=red,green, x=1, maxLength=2"`, `{"type":"string","maxLength":2,"title":"T","description":"red,green, x=1"}`},
		{"", `jsonschema_description:"a,required <b>"`, `{"type":"string","description":"a,required <b>"}`},
		{"", `jsonschema:"pattern=^[a,b]{1,3}\\d$,format=hostname"`, `{"type":"string","pattern":"^[a,b]{1,3}\\d$","format":"hostname"}`},
		{"", `jsonschema:"enum=a\\,b,enum=1,enum=,default=1"`, `{"type":"string","enum":["a,b","1",""],"default":"1"}`},
		{"", `validate:"jsonschema:x" db:"f"`, `{"type":"string"}`},
		{0, `jsonschema:"enum=1,enum=2,example=1,example=2"`, `{"type":"integer","enum":[1,2],"examples":[1,2]}`},
		{uint8(0), `jsonschema:"minimum=3,maximum=300"`, `{"type":"integer","minimum":3,"maximum":255}`},
		{int8(0), `json:",string" jsonschema:"minimum=8,exclusiveMaximum=13"`, `{"type":"string","pattern":"^([8-9]|1[0-2])$"}`},
		{[]bool{}, `json:",string"`, `{"type":"array","items":{"type":"boolean"}}`},
		{new(""), `jsonschema:"enum=a"`, `{"type":["string","null"],"enum":["a",null]}`},
		{new(""), `jsonschema:"nullable=false"`, `{"type":"string"}`},
		{[]string{}, `jsonschema:"nullable,minItems=1,maxLength=2"`, `{"type":["array","null"],"items":{"type":"string","maxLength":2},"minItems":1}`},
		{map[string]float64{}, `jsonschema:"maxProperties=2,minimum=0"`, `{"type":"object","additionalProperties":{"type":"number","minimum":0},"maxProperties":2}`},
		{size(""), `jsonschema:"description=mine"`, `{"type":"string","enum":["S","L"],"description":"mine"}`},
		{size(""), `jsonschema:"enum=S"`, `{"type":"string","enum":["S","L"],"description":"a size","allOf":[{"enum":["S"]}]}`},
	} {
		source, err := writeField(c.example, c.tag)
		if assert.NoError(t, err, c.tag) {
			assert.Equal(t, c.want, encode(*parse(t, source).Get("properties").Get("F")), c.tag)
		}
	}
}

func TestKeysAndPresence(t *testing.T) {
	for tag, want := range map[string]string{
		``:                      `[F] required`,
		`json:"-"`:              `[]`,
		`jsonschema:"-"`:        `[]`,
		`json:"-,"`:             `[-] required`,
		`json:"é $x,omitempty"`: `[é $x]`,
		`json:"it's,omitzero"`:  `[F]`,
		`json:"€"`:              `[F] required`,
		`json:",omitempty" jsonschema:"required"`: `[F] required`,
		`jsonschema:"description=a,optional"`:     `[F]`,
		`jsonschema:"required=false"`:             `[F]`,
	} {
		source, err := writeField(true, tag)
		require.NoError(t, err, tag)
		got := fmt.Sprint(keysOf(parse(t, source).Get("properties")))
		if parse(t, source).Get("required") != nil {
			got += " required"
		}
		assert.Equal(t, want, got, tag)
	}
}

func keysOf(v *value) (keys []string) {
	for _, item := range v.Items {
		keys = append(keys, item.Key)
	}
	return keys
}

func TestErrorsNameTheField(t *testing.T) {
	for _, c := range []struct {
		example   any
		tag, want string
	}{
		{struct {
			A size
			B size `jsonschema:"enum=XL"`
		}{}, ``, `F.B: enum=XL:`},
		{0, `jsonschema:"type=string"`, `type=string, but encoding/json reads only the type integer into int`},
		{0, `jsonschema:"type=whole"`, `"whole" is no type of JSON`},
		{sql.NullString{}, `jsonschema:"type=string"`, `for a value or null, use a pointer`},
		{true, `jsonschema:"min=1"`, `min=1 does not apply to bool`},
		{new(any), `jsonschema:"oneof_ref=#/$defs/A"`, `use the option Union`},
		{word(""), `jsonschema:"maxLength=3"`, `a tag with format=, pattern=`},
		{word(""), `jsonschema:"format=unheard-of"`, `a tag with format=, pattern=`},
		{word(""), `pattern:"("`, `a tag with format=, pattern=`},
		{0, `jsonschema:"minimum=1,minimum=2"`, `minimum is set twice`},
		{0, `jsonschema:"required,optional"`, `only one of`},
		{0, `jsonschema:"required=yes"`, `expected true or false`},
		{0, `jsonschema: "minimum=1"`, `is malformed`},
		{0, `json:"f",jsonschema:"minimum=1"`, `is malformed`},
		{"", `jsonschema:"pattern=\d"`, `double each backslash`},
		{0, `jsonschema:"minimum=one"`, `minimum=one: expected a JSON number`},
		{0, `jsonschema:"enum=1.5"`, `enum=1.5: with the type and the other settings, nothing can match`},
		{uint8(0), `jsonschema:"enum=1,enum=300"`, `enum=300:`},
		{"", `jsonschema:"pattern=("`, `pattern=(:`},
		{"", `jsonschema:"maxLength=-1"`, `maxLength=-1:`},
		{"", `jsonschema:"minimum=1"`, `F: minimum does not apply to string`},
		{[]int{}, `jsonschema:"pattern=a"`, `F[]: pattern does not apply to int`},
		{[]byte{}, `jsonschema:"maxLength=4"`, `maxLength does not apply to []uint8`},
		{0.5, `json:",string" jsonschema:"minimum=1"`, `with the option string`},
		{size(""), `json:",string"`, `the option string cannot be combined`},
		{func() {}, ``, `F: encoding/json cannot read into func()`},
		{[]complex64{}, ``, `F[]: encoding/json cannot read into complex64`},
		{[]error{}, ``, `F[]: encoding/json cannot read into error`},
		{map[bool]int{}, ``, `F[key]: encoding/json cannot read a key into bool`},
		{map[word]int{}, ``, `F[key]: goschema.word has its own UnmarshalText`},
		{&opaque{}, ``, `F: goschema.opaque has its own UnmarshalJSON`},
		{struct{ time.Time }{}, ``, `needs a name`},
		{struct{ Either }{}, ``, `F.Either.A: the schema of the embedded goschema.Either`},
		{struct{ *Either }{}, ``, `F.Either.A: the schema of the embedded goschema.Either`},
		{struct {
			n int `jsonschema:"minimum=1"`
		}{}, ``, `F.n: minimum does not apply to a field that has no key`},
		{broken(0), ``, `JSONSchema of goschema.broken: line 1`},
		{nervous(0), ``, `panics on the zero value: not ready`},
		{odd(0), ``, `must take nothing`},
		{loop(nil), ``, `leads back to itself`},
		{timeLink(nil), ``, `hides the UnmarshalJSON of time.Time`},
	} {
		_, err := writeField(c.example, c.tag)
		assert.ErrorContains(t, err, "struct.F", "%T %s", c.example, c.tag)
		assert.ErrorContains(t, err, c.want, "%T %s", c.example, c.tag)
	}
}

// The oracle is json.Marshal, over structs that embed one another at random.
func TestMembersAgreeWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tags := []reflect.StructTag{"", "", "", "", "", `json:"A"`, `json:"B"`, `json:"-"`, `json:"'"`}
	for range 400 {
		var types []reflect.Type
		for range 5 {
			var fields []reflect.StructField
			for _, i := range random.Perm(6)[:1+random.IntN(4)] {
				f := reflect.StructField{Name: string(rune('A' + i)), Type: reflect.TypeFor[bool](), Tag: tags[random.IntN(len(tags))]}
				if len(types) > 0 && random.IntN(2) == 0 {
					f.Type, f.Anonymous = types[random.IntN(len(types))], true
				}
				fields = append(fields, f)
			}
			types = append(types, reflect.StructOf(fields))
		}
		outer := types[len(types)-1]
		marshalled, err := json.Marshal(reflect.Zero(outer).Interface())
		require.NoError(t, err)
		source, err := writeText(outer)
		require.NoError(t, err)
		require.Equal(t, keysOf(parse(t, string(marshalled))), keysOf(parse(t, source).Get("properties")), "%v", outer)
	}
}

func TestIntegerPatternIsExact(t *testing.T) {
	ends := []int64{-1203, -1000, -128, -10, -9, -1, 0, 1, 9, 10, 11, 99, 127, 190, 1000, 1099, 1203}
	for i, lo := range ends {
		for _, hi := range ends[i:] {
			pattern := regexp.MustCompile(integerPattern(big.NewInt(lo), big.NewInt(hi)))
			for n := int64(-1300); n <= 1300; n++ {
				if pattern.MatchString(strconv.FormatInt(n, 10)) != (lo <= n && n <= hi) {
					require.Failf(t, "wrong verdict", "%d under %s, for %d to %d", n, pattern, lo, hi)
				}
			}
			assert.NotRegexp(t, pattern, "-0")
			assert.NotRegexp(t, pattern, "01")
		}
	}
}

func TestBrief(t *testing.T) {
	source, err := writeText(reflect.TypeFor[struct {
		N  int `json:"enum" jsonschema:"minimum=1"`
		U  uint8
		ID int64 `json:",string"`
		At time.Time
	}]())
	require.NoError(t, err)
	brief, err := Brief(source)
	require.NoError(t, err)
	assert.Equal(t, `{"enum":{"type":"integer","minimum":1},"U":{"type":"integer","minimum":0,"maximum":255},`+
		`"ID":{"type":"string","pattern":"^-?\\d+$"},"At":{"type":"string","format":"date-time"}}`, encode(*parse(t, brief).Get("properties")))

	const negated = `{"not":{"maximum":2147483647}}`
	brief, err = Brief(negated)
	require.NoError(t, err)
	assert.Equal(t, negated, brief)

	brief, err = Brief(`{ "const": {"maximum": 2147483647} }`)
	require.NoError(t, err)
	assert.Equal(t, `{"const":{"maximum":2147483647}}`, brief)
}
