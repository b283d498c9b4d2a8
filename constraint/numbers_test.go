package constraint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/internal/test/fixture"
)

func TestMasksOfDigitsEqualTheOracle(t *testing.T) {
	t.Parallel()
	pieces := []string{"000", "001", "100", "105", "120", "250", "500", ",1", ",10", ", 2", "-1", "-10", ".5", ".05", ".50", "1,", "e1", "[1"}
	for n := range 30 {
		pieces = append(pieces, fmt.Sprintf("%02d", n))
	}
	v := byteVocabulary(t, pieces...)
	numbers := strings.Fields("0 1 2 5 10 11 12 13 14 15 20 25 100 105 120 250 -1 -2 -10 -11 0.5 0.05 0.1 0.25 1.5 1.05 10.5 1e1 1e-7 2.50")
	items := 0
	for _, item := range []string{
		`"type":"integer","minimum":-11,"maximum":15`,
		`"type":"integer","multipleOf":5,"minimum":0,"maximum":120`,
		`"type":"number","multipleOf":0.01,"minimum":0,"maximum":1.5`,
		`"type":"number","multipleOf":0.5,"minimum":-2,"maximum":2.5`,
		`"type":"number","exclusiveMinimum":0`,
		`"enum":[` + strings.Join(numbers[:len(numbers)-3], ",") + `,1e-7]`,
		`"anyOf":[{"const":10},{"const":105},{"type":"integer","minimum":11,"maximum":14},{"type":"integer","multipleOf":25,"maximum":250}]`,
	} {
		for seed := range uint64(3) {
			g := schemaGrammar(t, fmt.Sprintf(`{"type":"array","uniqueItems":%t,"items":{%s}}`, seed > 0, item))
			text := "["
			for _, i := range fixture.NewRandom(seed).Perm(len(numbers)) {
				if g.IsPrefix(text + numbers[i] + ",") {
					text += numbers[i] + ","
					items++
				}
			}
			checkText(t, g, v, strings.Split(text, "")...)
		}
	}
	assert.Greater(t, items, 250)
}
