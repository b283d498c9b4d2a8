package peers

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/golang-sql/civil"
	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

const walks = 50

// vocabulary has each byte as the token of that number, and some tokens with escapes.
func vocabulary(t *testing.T) *constraint.Vocabulary {
	var pieces [][]byte
	for b := range 256 {
		pieces = append(pieces, []byte{byte(b)})
	}
	for _, piece := range []string{`\u0031`, `1\u00`, `\/`, `\n`, `\"`, `"\u003`, `12`, `2"`, `.5",`, `é`, ``} {
		pieces = append(pieces, []byte(piece))
	}
	v, err := constraint.NewVocabulary(pieces, len(pieces)-1)
	require.NoError(t, err)
	return v
}

// sample takes some tokens at random, and then the shortest way to the end.
func sample(t *testing.T, g *grammar.Grammar, v *constraint.Vocabulary, random *rand.Rand, visit func(text string, allowed []int)) string {
	c, err := constraint.New(g, v)
	require.NoError(t, err)
	m, mask, text := c.Start(), v.NewMask(), ""
	for n := random.IntN(200); n > 0 && !m.Complete(); n-- {
		require.NoError(t, m.Fill(mask))
		var allowed []int
		for token := range mask.All {
			allowed = append(allowed, token)
		}
		visit(text, allowed)
		token := allowed[random.IntN(len(allowed))]
		require.NoError(t, m.Accept(token))
		text += string(v.Piece(token))
	}
	rest, err := m.Completion(1 << 12)
	require.NoError(t, err, text)
	for _, token := range rest {
		text += string(v.Piece(token))
	}
	return text
}

type known struct {
	Price     decimal.Decimal
	MaybeSum  decimal.NullDecimal
	ID        uuid.UUID `validate:"required,uuid4"`
	MaybeID   uuid.NullUUID
	Day       civil.Date
	Clock     civil.Time
	Moment    civil.DateTime
	Cents     decimal.Decimal `jsonschema:"type=integer,minimum=0"`
	Discounts map[uuid.UUID]decimal.Decimal
}

func TestKnownTypes(t *testing.T) {
	g, err := grammar.For[known](grammar.Compact())
	require.NoError(t, err)
	assert.Empty(t, g.Warnings())
	now, id := time.Date(2024, 2, 29, 23, 59, 59, 120, time.UTC), uuid.MustParse("f47ac10b-58cc-4372-a567-0e02b2c3d479")
	price := decimal.New(-1250, -2)
	written, err := json.Marshal(known{
		Price: price, ID: id, Day: civil.DateOf(now), Clock: civil.TimeOf(now), Moment: civil.DateTimeOf(now),
		Discounts: map[uuid.UUID]decimal.Decimal{id: price},
	})
	require.NoError(t, err)
	assert.NoError(t, g.Check(strings.Replace(string(written), `"Cents":"0"`, `"Cents":0`, 1)))

	t.Run("decimal", readsAll[[2]decimal.NullDecimal])
	t.Run("uuid", readsAll[[2]uuid.NullUUID])
	t.Run("date", readsAll[civil.Date])
	t.Run("time", readsAll[civil.Time])
	t.Run("date and time", readsAll[civil.DateTime])
	t.Run("together", readsAll[known])
}

func readsAll[T any](t *testing.T) {
	g, err := grammar.For[T](grammar.Compact())
	require.NoError(t, err)
	v, random := vocabulary(t), rand.New(rand.NewPCG(1, 0))
	for walk := range walks {
		text := sample(t, g, v, random, func(text string, allowed []int) {
			if walk < 3 {
				require.Equal(t, fixture.NaiveMask(g, v, text), allowed, text)
			}
		})
		require.NoError(t, json.Unmarshal([]byte(text), new(T)), text)
	}
}

func TestADecimalIsANumberIfAsked(t *testing.T) {
	type bounded struct {
		D decimal.Decimal `validate:"gt=0"`
	}
	byTag, err := grammar.For[bounded]()
	require.NoError(t, err)
	byOption, err := grammar.For[struct{ D decimal.Decimal }](grammar.TypeSchema[decimal.Decimal](`{"type": "number", "exclusiveMinimum": 0}`))
	require.NoError(t, err)
	for _, g := range []*grammar.Grammar{byTag, byOption} {
		assert.True(t, g.IsComplete(`{"D":12.5}`))
		assert.False(t, g.IsComplete(`{"D":0}`))
		assert.False(t, g.IsComplete(`{"D":"-1"}`))
	}
}

// Each rule comes with values, as JSON, on which the grammar must agree with the validator. All that
// the grammar writes must pass it, too.
var rules = []struct {
	example      any
	rule, values string
}{
	{"", "required", `"" "a"`}, {"", "min=2,max=3", `"é" "éé" "abcd"`}, {"", "gt=1,lt=3", `"a" "ab" "abc"`},
	{"", "eq=a0x2Cb", `"a,b" "a"`}, {"", "ne=a,len=1", `"a" "b"`}, {"", "oneof=a 'b c' dd,max=1", `"a" "dd"`},
	{"", "noneof=a b,max=1", `"a" "c"`}, {"", "omitempty,email", `"" "a" "a@b" "a.b@example.org"`}, {"", "ipv4|eq=none", `"none" "1.2.3.4" "x"`},
	{"", "url", `"https://u@example.org:8/a@b?c#d" "mailto:a@b.c" "example.org"`}, {"", "uri", `"urn:isbn:1"`},
	{"", "http_url", `"http://example.org/a?b=c" "ftp://a.b"`}, {"", "https_url", `"https://a.b" "http://a.b"`},
	{"", "hostname", `"example.org" "1a"`}, {"", "hostname_rfc1123", `"1a.org"`}, {"", "fqdn", `"example.org" "a"`},
	{"", "ip", `"::1" "1.2.3"`}, {"", "ipv6", `"::1" "1.2.3.4"`}, {"", "cidr", `"10.0.0.0/8" "::/129"`}, {"", "mac", `"00:1a:2b:3c:4d:5e"`},
	{"", "uuid", `"f47ac10b-58cc-1372-a567-0e02b2c3d479"`}, {"", "uuid3", ``}, {"", "uuid5", ``}, {"", "uuid7", ``}, {"", "uuid_rfc4122", ``},
	{"", "uuid4", `"f47ac10b-58cc-4372-a567-0e02b2c3d479" "f47ac10b-58cc-1372-a567-0e02b2c3d479"`}, {"", "ulid", `"01ARZ3NDEKTSV4RRFFQ69G5FAV"`},
	{"", "alpha", `"aZ" "é"`}, {"", "alphaspace", ``}, {"", "alphanum", `"a1" ""`}, {"", "alphanumspace", ``}, {"", "alphaunicode", `"é" "1"`},
	{"", "alphanumunicode", ``}, {"", "ascii", `"" "é"`}, {"", "printascii", `"a~" "\n"`}, {"", "lowercase", `"a1" "É"`}, {"", "uppercase", `"A1" "é"`},
	{"", "boolean", `"true" "yes"`}, {"", "number", `"01" "-1"`}, {"", "numeric", `"-1.5" "1e3"`}, {"", "hexadecimal", `"0xfF"`}, {"", "hexcolor", `"#fff" "#fffff"`},
	{"", "base64", `"YQ==" "YWJj" "" "YQ"`}, {"", "md5", ``}, {"", "sha256", ``}, {"", "sha512", ``}, {"", "mongodb", ``}, {"", "e164", `"+4712345678"`},
	{"", "latitude", `"-45.5" "91"`}, {"", "longitude", `"179.9" "181"`}, {"", "semver", `"1.0.0-rc.1+a" "1.0"`},
	{"", "contains=a.,startswith=(,endswith=$", `"(a.$" "(ab$"`}, {"", "containsany=^-],excludesall=ab", `"]" "a^" "c"`},
	{"", "excludes=ab,startsnotwith=c,endsnotwith=d", `"ba" "xaby" "c" "d"`},
	{"", "datetime=2006-01-02", `"2024-02-29" "2023-02-29"`}, {"", "datetime=2006-01-02T15:04:05Z07:00", `"2024-02-29T01:02:03+01:00"`},
	{"", "datetime=2006-01-02 15:04", `"2024-02-29 23:59" "2024-02-29 24:00"`}, {"", "datetime=01/2006", `"12/2024" "13/2024"`},
	{0, "required", `0 -1`}, {uint(0), "required,lt=3", `0 1 3`}, {0, "oneof=1 3", `1 2`}, {0, "omitempty,min=5", `0 4 5`}, {0, "ne=2,numeric", `2 3`},
	{0.5, "gte=0.5,lte=1", `0.5 1.5`}, {0.5, "latitude", `-90 90.5`}, {uint(0), "port", `0 80 65536`}, {true, "eq=true", `true false`},
	{time.Second, "min=1s,max=1m", `1 1000000000`}, {new(0), "required", `null 0`}, {new(0), "omitempty,min=1", `null 0 1`},
	{[]string{}, "min=1,max=2,unique,dive,required,len=1", `[] ["a"] ["a","a"] ["ab"]`}, {[]*int{}, "max=2,dive,required", `[0] [null]`},
	{[][]int8{}, "len=1,dive,len=2,dive,gt=0", `[[1,2]] [[1]] [[0,1]]`},
	{map[string]int8{}, "ne=0,dive,keys,alpha,max=2,endkeys,min=1", `{} {"a":1} {"a":0} {"1":1}`},
}

func TestRulesAgreeWithTheValidator(t *testing.T) {
	judge, v, random := validator.New(), vocabulary(t), rand.New(rand.NewPCG(1, 0))
	for _, c := range rules {
		record := reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeOf(c.example), Tag: reflect.StructTag("validate:" + strconv.Quote(c.rule))}})
		written, err := goschema.Write(goschema.Reflect(record))
		require.NoError(t, err, c.rule)
		g, err := grammar.JSONSchema([]byte(written.Text), grammar.Compact(), func(o *settings.Grammar) { o.Schema = written.Options(o.Schema) })
		require.NoError(t, err, c.rule)
		assert.Empty(t, g.Warnings(), c.rule)
		validate := func(text string) error {
			value := reflect.New(record).Interface()
			require.NoError(t, json.Unmarshal([]byte(text), value), text)
			return judge.Struct(value)
		}
		for values := json.NewDecoder(strings.NewReader(c.values)); values.More(); {
			var value json.RawMessage
			require.NoError(t, values.Decode(&value))
			text := `{"F":` + string(value) + `}`
			assert.Equal(t, validate(text) == nil, g.IsComplete(text), "%s: %s", c.rule, value)
		}
		for range walks {
			text := sample(t, g, v, random, func(string, []int) {})
			if !assert.NoError(t, validate(text), "%s: %s", c.rule, text) {
				break
			}
		}
	}
}
