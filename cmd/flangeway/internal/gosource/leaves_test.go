package gosource_test

// FuzzAgreesWithReflection both compiles and reads this file, and builds its types from these.

type (
	Word   string
	Single struct{ A int8 }
	Double struct {
		A, B bool `json:",omitempty"`
		*Single
	}
	Chain       struct{ Next *Chain }
	Nest        map[Word]Nest
	Cell[T any] struct{ C T }
	Code        struct{ n int }
	Even        uint8
)

func (c *Code) UnmarshalText(text []byte) error {
	c.n = len(text)
	return nil
}

func (Code) JSONSchema() string { return `{"maxLength": 3}` }
func (Even) JSONSchema() string { return `{"multipleOf": 2}` }
