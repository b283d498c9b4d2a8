package gosource_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"log/slog"
	"math"
	"math/big"
	"net"
	. "net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"sync"
	"testing"
	clock "time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/gosource"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// This file is both compiled and read. Its types have no comments and no enums, so
// the two schemas must be the same to the byte.

type scalars struct {
	B          bool
	S          string
	I          int
	I8         int8
	I16        int16
	R          rune
	I64        int64
	U          uint
	Y          byte
	U16        uint16
	U32        uint32
	U64        uint64
	P          uintptr
	F32        float32
	Lat, Long  float64
	Any        any
	Empty      interface{}
	sync.Mutex `json:"-"`
}

type tagged struct {
	Renamed string    `json:"name,omitempty" jsonschema:"a short name,maxLength=3"`
	Skipped func()    `json:"-"`
	Hidden  chan int  `jsonschema:"-"`
	Quoted  *int8     `json:",string"`
	Escaped string    "json:\"e\" jsonschema:\"pattern=^\\\\d$\""
	Topics  []string  `json:",omitzero" jsonschema:"maxItems=2,enum=a,enum=b"`
	Sellers []*string `jsonschema:"the sellers' names,quote"`
}

const side = 1 << 2

var names = [...]string{2: "c"}

type containers struct {
	Bytes   []byte
	Grid    [side][side/2 + 1]bool
	Foreign [math.MaxInt8 - net.IPv4len]bool
	Counted [len(names) + len("ab")]bool
	Sized   [unsafe.Sizeof(clock.Time{})]bool
	Deep    **[]map[int8]*string
	ByAddr  map[netip.Addr]bool
	A, B    struct{ X bool }
	C       struct{ X truth }
}

type standard struct {
	Time     clock.Time
	Duration clock.Duration
	Month    clock.Month
	Mode     fs.FileMode
	Raw      json.RawMessage
	Number   json.Number
	Addr     netip.Addr
	IP       net.IP
	Int      *big.Int
	Float    big.Float
	Rat      big.Rat
	Level    slog.Level
	URL      *url.URL
	Query    url.Values
	Null     sql.Null[clock.Time]
	From     Address
}

type (
	truth               = bool
	instant             = clock.Time
	day                 clock.Time
	Point               struct{ Lat int8 }
	spot                Point
	pairs[T comparable] = []pair[T, T]
	renamed             struct {
		At     instant
		Day    day
		A, B   Point
		C, D   image.Point
		Spot   spot
		Shades pairs[truth]
	}
)

type (
	page[T any] struct {
		Items []T
		Next  *page[T]
	}
	pair[K comparable, V any] struct {
		Key   K
		Value V
	}
	labelled[T fmt.Stringer] struct{ Value T }
	generics                 struct {
		page[byte]
		Bytes  page[uint8]
		Any    page[any]
		Points page[image.Point]
		Ours   page[Point]
		Nested page[pair[string, []*Point]]
		Inline page[struct{ X rune }]
		Label  labelled[clock.Month]
	}
)

type (
	tree struct {
		Kids   []tree
		Forest *forest
	}
	forest struct {
		Trees map[string]tree
		Lists lists
	}
	lists []lists
)

type (
	Left struct {
		Tie, Shadowed, Outvoted int8
		Twice
	}
	Right struct {
		Tie   int8
		Voted bool `json:"Outvoted"`
		Twice
	}
	Twice    struct{ Doubled int8 }
	Optional struct {
		Sometimes int8
		*Optional
	}
	Label      string
	Alias      = Label
	unexported struct{ Promoted int8 }
	unsettable struct{ Lost int8 }
	embedding  struct {
		Left
		Shadowed string
		Right
		*Optional
		Alias
		Point `json:"point"`
		image.Rectangle
		unexported
		*unsettable
	}
)

type (
	size          string
	grade         uint8
	colour        struct{ R, G, B uint8 }
	paint         = colour
	words         string
	box[T any]    struct{ Value T }
	tinted        struct{ colour }
	notAReader    struct{ N int8 }
	notInherited  size
	withOwnSchema struct {
		Size   size
		Sizes  map[size]*size
		Grade  grade
		Colour colour
		Words  words
		Box    box[bool]
		Tinted tinted
		Other  notAReader
		Plain  notInherited
	}
)

const sizes = `"S", "M"`

func (size) JSONSchema() string { return `{"enum": [` + sizes + `]}` }

func (grade) JSONSchema() any {
	const least = 250
	return map[string]any{"minimum": least, "maximum": 1e3, "multipleOf": float32(0.1), "examples": []any{251, nil, true}, "title": "<g>"}
}

func (*colour) JSONSchema() []byte          { return []byte(`{"pattern": "^#[0-9a-f]{6}$"}`) }
func (*paint) UnmarshalText([]byte) error   { return nil }
func (*words) UnmarshalJSON([]byte) error   { return nil }
func (*notAReader) UnmarshalText(int) error { return nil }
func (box[T]) JSONSchema() string           { return `{"minProperties": 1}` }

func (words) JSONSchema() json.RawMessage {
	return json.RawMessage(`{"type": "array", "items": {"$ref": "#/$defs/w"}, "$defs": {"w": {"type": "string"}}}`)
}

type (
	opaque      int
	either      struct{ A bool }
	withChannel struct{ C []chan bool }
	withError   struct{ Err error }
	withOpaque  struct{ O map[string]opaque }
	withRegexp  struct{ P regexp.Regexp }
	withBadTag  struct {
		N int `jsonschema:"minLength=1"`
	}
	embedsTime   struct{ clock.Time }
	embedsSchema struct{ either }
)

func (*opaque) UnmarshalJSON([]byte) error { return nil }
func (either) JSONSchema() string          { return `{"minProperties": 1}` }

type (
	extended struct{ N int8 }
	listed   string
	wired    int8
	fallible string
	borrowed struct {
		Tree     string         `enum:"oak,elm" description:"A tree." required:"false"`
		Hours    []int8         `validate:"min=1,unique,dive,gte=0,lt=24"`
		Wait     clock.Duration `binding:"max=1m"`
		Until    int8           `validate:"gtfield=Wait"`
		Slip     string         `jsonschema:"maxlength=3"`
		Day      clock.Time     `jsonschema:"format=date"`
		Code     opaque         `jsonschema:"pattern=^[A-Z]+$"`
		Net      netip.Prefix
		Extended extended
		Heir     struct{ extended }
		Listed   listed
		Wired    wired
		Fallible fallible
		Bare     day
	}
	foreign struct {
		A, B   regexp.Regexp
		Opaque []opaque
		Size   size
	}
)

func (extended) JSONSchemaExtend(*url.URL)   {}
func (listed) Enum() []any                   { return nil }
func (w wired) Enum() *wired                 { return &w }
func (fallible) JSONSchema() (string, error) { return `{"maxLength": 2}`, nil }

func agrees[T any](t *testing.T, expression string) {
	t.Helper()
	agreesUnder[T](t, expression, nil)
}

func agreesUnder[T any](t *testing.T, expression string, schemas map[string]string, opts ...grammar.Option) {
	t.Helper()
	g, err := grammar.For[T](opts...)
	require.NoError(t, err, expression)
	var want, got []string
	indented, err := gosource.Schema(expression, gosource.Options{Tests: true, Schemas: schemas, Warn: func(warning error) {
		if e, ok := errors.AsType[*goschema.Error](warning); assert.True(t, ok, "%v", warning) {
			assert.Regexp(t, `^agree_test.go:\d+$`, e.Place)
			got = append(got, fmt.Sprintf("%s: %v", e.Path, e.Err))
		}
	}})
	require.NoError(t, err, expression)
	for _, warning := range g.Warnings() {
		if !errors.Is(warning, schema.ErrNoSource) {
			want = append(want, warning.Err.Error())
		}
	}
	assert.Equal(t, want, got, expression)
	var compact bytes.Buffer
	require.NoError(t, json.Compact(&compact, indented))
	assert.Equal(t, string(g.Schema()), compact.String(), expression)
}

func failsAlike[T any](t *testing.T, expression string) {
	t.Helper()
	var reflected, read *goschema.Error
	_, err := grammar.For[T]()
	require.ErrorAs(t, err, &reflected, expression)
	_, err = gosource.Schema(expression, gosource.Options{Tests: true})
	require.ErrorAs(t, err, &read, expression)
	assert.Equal(t, reflected.Path, read.Path)
	assert.EqualError(t, read.Err, reflected.Err.Error())
	assert.Regexp(t, `^agree_test.go:\d+$`, read.Place)
}

func TestAgreesWithReflection(t *testing.T) {
	t.Parallel()
	agrees[scalars](t, "scalars")
	agrees[tagged](t, "tagged")
	agrees[containers](t, "containers")
	agrees[standard](t, "standard")
	agrees[renamed](t, "renamed")
	agrees[generics](t, "generics")
	agrees[tree](t, "tree")
	agrees[embedding](t, "embedding")
	agrees[withOwnSchema](t, "withOwnSchema")
	agrees[borrowed](t, "borrowed")
	const word, digit = `{"pattern": "^[a-z]+$"}`, `{"enum": [1, 2]}`
	agreesUnder[foreign](t, "foreign", map[string]string{"regexp.Regexp": word, "opaque": digit, "gosource_test.size": word},
		grammar.TypeSchema[regexp.Regexp](word), grammar.TypeSchema[opaque](digit), grammar.TypeSchema[size](word))
	agrees[page[clock.Time]](t, "page[clock.Time]")
	agrees[map[string][]*tree](t, "map[string][]*tree")
}

func TestFailsWhereReflectionDoes(t *testing.T) {
	t.Parallel()
	failsAlike[withChannel](t, "withChannel")
	failsAlike[withError](t, "withError")
	failsAlike[withOpaque](t, "withOpaque")
	failsAlike[withRegexp](t, "withRegexp")
	failsAlike[withBadTag](t, "withBadTag")
	failsAlike[embedsTime](t, "embedsTime")
	failsAlike[embedsSchema](t, "embedsSchema")
}
