package grammar_test

import (
	"testing"
	"time"
)

// time.Time parses the bytes between the quotes without undoing escapes.
func TestForSpellsTimesWithoutEscapes(t *testing.T) {
	refuses[time.Time](t, `"2024\u002d01-01T00:00:00Z"`)
	walksUnmarshal[timeFields](t)
}

func TestForSpellsListedIntegersAsDigits(t *testing.T) {
	type listed struct {
		N uint8 `jsonschema:"enum=0,enum=2,enum=30"`
	}
	type pinned struct {
		N int `jsonschema:"minimum=30,maximum=30"`
	}
	refuses[listed](t, `{"N":3e1}`, `{"N":2.0}`, `{"N":-0}`)
	refuses[pinned](t, `{"N":3e1}`, `{"N":30.0}`)
	walksUnmarshal[listed](t)
}
