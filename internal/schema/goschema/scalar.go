package goschema

import (
	"fmt"
	"math/big"
	"math/bits"
	"reflect"
	"strings"
)

// maxFloat32 is how json.Marshal spells the greatest float32. A float64 needs no
// such bound in its schema, because the grammar keeps every number within it.
const maxFloat32 = "3.4028235e38"

// Patterns for what encoding/json reads out of a string.
const (
	natural       = `(0|[1-9]\d*)`
	base64Pattern = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`
	numberPattern = `^-?` + natural + `(\.\d+)?([eE][+-]?\d+)?$`
	stringPattern = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`
)

func isInteger(k reflect.Kind) bool { return reflect.Int <= k && k <= reflect.Uintptr }

func isScalar(k reflect.Kind) bool {
	return reflect.Bool <= k && k <= reflect.Float64 || k == reflect.String
}

// scalar returns the schema of a kind for which isScalar holds.
func scalar(k reflect.Kind) object {
	switch k {
	case reflect.Bool:
		return ofType("boolean")
	case reflect.String:
		return ofType("string")
	case reflect.Float64:
		return ofType("number")
	case reflect.Float32:
		return ofType("number").with("minimum", number("-"+maxFloat32)).with("maximum", number(maxFloat32))
	}
	lo, hi := integerRange(k)
	return ofType("integer").with("minimum", number(lo.String())).with("maximum", number(hi.String()))
}

var one = big.NewInt(1)

func integerRange(k reflect.Kind) (lo, hi *big.Int) {
	size := uint(bits.UintSize)
	switch k {
	case reflect.Int8, reflect.Uint8:
		size = 8
	case reflect.Int16, reflect.Uint16:
		size = 16
	case reflect.Int32, reflect.Uint32:
		size = 32
	case reflect.Int64, reflect.Uint64:
		size = 64
	}
	lo, count := new(big.Int), new(big.Int).Lsh(one, size)
	if k <= reflect.Int64 {
		lo.Neg(lo.Rsh(count, 1))
	}
	return lo, count.Add(lo, count.Sub(count, one))
}

// floatPattern matches decimals that cannot overflow. The plain ones have the 21
// digits after which json.Marshal turns to an exponent; the type's last power of
// ten is left out, since only some of its numbers fit.
func floatPattern(k reflect.Kind) string {
	exponent := `[12]?\d?\d|30[0-7]`
	if k == reflect.Float32 {
		exponent = `[12]?\d|3[0-7]`
	}
	return `^-?((0|[1-9]\d{0,20})(\.\d+)?|\d(\.\d+)?e(-\d{1,3}|\+?(` + exponent + `)))$`
}

// integerPattern matches the integers from lo to hi, each in one spelling.
func integerPattern(lo, hi *big.Int) string {
	var choices []string
	if lo.Sign() < 0 {
		least := one
		if hi.Sign() < 0 {
			least = new(big.Int).Neg(hi)
		}
		choices = append(choices, "-("+strings.Join(naturals(least.String(), new(big.Int).Neg(lo).String()), "|")+")")
		lo = new(big.Int)
	}
	if hi.Sign() >= 0 {
		choices = append(choices, naturals(lo.String(), hi.String())...)
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}

// naturals lists patterns that between them match the numerals from lo to hi.
func naturals(lo, hi string) []string {
	if len(lo) == len(hi) {
		return between(lo, hi)
	}
	choices := between(lo, strings.Repeat("9", len(lo)))
	if len(hi)-len(lo) > 1 {
		choices = append(choices, "[1-9]"+anyDigits(len(lo), len(hi)-2))
	}
	return append(choices, between("1"+strings.Repeat("0", len(hi)-1), hi)...)
}

// between is [naturals] for numerals of one length. Only the first digit of lo and
// that of hi can restrict what follows them.
func between(lo, hi string) []string {
	if lo == hi {
		return []string{lo}
	}
	after := func(digit byte, rest []string) string {
		if len(rest) == 1 {
			return string(digit) + rest[0]
		}
		return string(digit) + "(" + strings.Join(rest, "|") + ")"
	}
	first, last, n := lo[0], hi[0], len(lo)-1
	if first == last {
		return []string{after(first, between(lo[1:], hi[1:]))}
	}
	var low, middle, high []string
	if lo[1:] != strings.Repeat("0", n) {
		low = []string{after(first, between(lo[1:], strings.Repeat("9", n)))}
		first++
	}
	if hi[1:] != strings.Repeat("9", n) {
		high = []string{after(last, between(strings.Repeat("0", n), hi[1:]))}
		last--
	}
	if first == last {
		middle = []string{string(first) + anyDigits(n, n)}
	} else if first < last {
		middle = []string{fmt.Sprintf("[%c-%c]%s", first, last, anyDigits(n, n))}
	}
	return append(append(low, middle...), high...)
}

func anyDigits(least, most int) string {
	switch {
	case least < most:
		return fmt.Sprintf(`\d{%d,%d}`, least, most)
	case least > 2:
		return fmt.Sprintf(`\d{%d}`, least)
	}
	return strings.Repeat(`\d`, least)
}
