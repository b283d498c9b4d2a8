package grammar_test

import (
	"encoding/json"
	"fmt"
	"image"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"strings"
	"time"
)

// The types that the tests of For share.

type integerFields struct {
	I   int
	I8  int8
	I16 int16
	I32 int32
	I64 int64
	U   uint
	U8  uint8
	U16 uint16
	U32 uint32
	U64 uint64
	Ptr uintptr
}

type scalarFields struct {
	B   bool
	S   string
	F32 float32
	F64 float64
	N   json.Number
	D   time.Duration
}

type quotedFields struct {
	B    bool        `json:",string"`
	S    string      `json:",string"`
	I8   int8        `json:",string"`
	U64  uint64      `json:",string"`
	P    *int64      `json:",string"`
	F32  float32     `json:",string"`
	F64  float64     `json:",string"`
	N    json.Number `json:",string"`
	Some int         `json:",string" jsonschema:"exclusiveMinimum=-13,maximum=250"`
	Few  uint8       `json:",string" jsonschema:"enum=2,enum=30"`
}

type containerFields struct {
	Bytes   []byte
	Fixed   [2]byte
	None    [0]int
	Nested  [][]*int8
	Pointer **bool
	ByName  map[string]uint8
	ByInt   map[int8]bool
	ByUint  map[uint64]string
	ByAddr  map[netip.Addr]int
	BySize  map[shirtSize]int
	Any     any
	Raw     json.RawMessage
}

type standardFields struct {
	Int   *big.Int
	Float *big.Float
	Rat   *big.Rat
	IP    net.IP
	Addr  netip.Addr
	Four  netip.Addr `jsonschema:"format=ipv4"`
	Level slog.Level
}

type timeFields struct {
	At    time.Time
	Maybe *time.Time
	Log   map[time.Time]bool
}

type taggedFields struct {
	Stars  int      `jsonschema:"minimum=1,maximum=5"`
	Wide   uint8    `jsonschema:"minimum=-5,maximum=300"`
	Step   int8     `jsonschema:"multipleOf=5"`
	Ratio  float32  `jsonschema:"exclusiveMinimum=0,maximum=1"`
	Code   *string  `jsonschema:"pattern=^[a-z]{1,3}$"`
	Topics []string `jsonschema:"maxItems=2,uniqueItems,enum=price,enum=taste"`
	List   []int    `jsonschema:"nullable"`
}

type tree struct {
	Name string
	Kids []tree `json:",omitempty"`
}

type (
	nestedList  []nestedList
	nestedTable map[string]nestedTable
)

type page[T any] struct {
	Items []T
	Next  *page[T]
}

// Point has the name of a type in package image.
type Point struct{ Lat int8 }

type sharedFields struct {
	A, B   Point
	C, D   image.Point
	Tree   tree
	List   nestedList
	Table  nestedTable
	Points page[image.Point]
	Flags  page[bool]
}

type shirtSize string

func (shirtSize) JSONSchema() string { return `{"enum": ["S", "M", "L"]}` }

// A grade's schema allows more than its kind can hold.
type grade uint8

func (grade) JSONSchema() any { return map[string]any{"minimum": 250, "maximum": 1000} }

type hexColour struct{ R, G, B uint8 }

func (*hexColour) JSONSchema() []byte { return []byte(`{"pattern": "^#[0-9a-f]{6}$"}`) }

func (c hexColour) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "#%02x%02x%02x", c.R, c.G, c.B), nil
}

func (c *hexColour) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "#%02x%02x%02x", &c.R, &c.G, &c.B)
	return err
}

// A wordList's schema is a document with references of its own.
type wordList string

func (wordList) JSONSchema() json.RawMessage {
	return json.RawMessage(`{"type": "array", "items": {"$ref": "#/$defs/word"}, "$defs": {"word": {"type": "string"}}}`)
}

func (w wordList) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Split(string(w), " ")) }

func (w *wordList) UnmarshalJSON(data []byte) error {
	var words []string
	err := json.Unmarshal(data, &words)
	*w = wordList(strings.Join(words, " "))
	return err
}

type eitherField struct {
	A *int8 `json:"a,omitempty"`
	B *int8 `json:"b,omitempty"`
}

func (eitherField) JSONSchema() string {
	return `{"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}`
}

type suppliedFields struct {
	Size   shirtSize
	Sizes  []*shirtSize
	Grade  grade
	Colour hexColour
	Words  wordList `jsonschema:"maxItems=2"`
	More   *wordList
	Either eitherField
}

type (
	Left struct {
		Tie, Shadowed, Outvoted, OnlyLeft int8
		Twice
	}
	Right struct {
		Tie   int8
		Voted bool `json:"Outvoted"`
		Twice
		Deep
	}
	Twice    struct{ Doubled int8 }
	Deep     struct{ Tie, Below int8 }
	Optional struct {
		Sometimes int8
		*Optional
	}
	Label       string
	Named       struct{ Inside int8 }
	unexported  struct{ Promoted int8 }
	unsettable  struct{ Lost int8 }
	hiddenCount int
)

type embeddingFields struct {
	Left
	Shadowed string
	Right
	*Optional
	Label
	Named `json:"named"`
	unexported
	*unsettable
	hiddenCount
}
