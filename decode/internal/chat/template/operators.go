package template

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/ardanlabs/jinja"
)

// operateAll takes operands with a sign between each two.
func operateAll(chain []value) value {
	result := chain[0]
	for pair := range slices.Chunk(chain[1:], 2) {
		result = checkSize(operate(result, pair[0].AsString(), pair[1]))
	}
	return result
}

func operate(a value, sign string, b value) value {
	switch {
	case sign == "~":
		return jinja.NewString(str(a) + str(b))
	case isWhole(a) && isWhole(b) && sign != "/" && (sign != "**" || toFloat(b) >= 0):
		return parseNumber(operateOnInts(toBig(a), sign, toBig(b)).String())
	case isNumber(a) && isNumber(b):
		return jinja.NewFloat(operateOnFloats(toFloat(a), sign, toFloat(b)))
	case sign == "+" && a.IsString() && b.IsString():
		return jinja.NewString(a.AsString() + b.AsString())
	case sign == "+" && plain(a).IsString() && plain(b).IsString():
		return newMarkup(str(escape(a)) + str(escape(b)))
	case sign == "+" && a.IsList() && b.IsList():
		return like(a, slices.Concat(iterate(a), iterate(b)))
	case sign == "*" && isInt(a) && (b.IsString() || b.IsList()):
		return operate(b, sign, a)
	case sign == "*" && isInt(b) && plain(a).IsString():
		return jinja.NewString(repeat(toString(a), toInt(b)))
	case sign == "*" && isInt(b) && a.IsList():
		times := min(max(toInt(b), 0), maxItems+1)
		checkLength(times*length(a), maxItems)
		return like(a, slices.Repeat(iterate(a), times))
	case sign == "%" && plain(a).IsString():
		return jinja.NewString(formatPercent(toString(a), b))
	}
	panic(faultf("%s does not apply to %s and %s", sign, describe(a), describe(b)))
}

func repeat(text string, times int) string {
	times = min(max(times, 0), maxText+1)
	checkLength(times*len(text), maxText)
	return strings.Repeat(text, times)
}

func signed(sign string, v value) value {
	if v.IsFloat() && sign == "-" {
		return jinja.NewFloat(-v.AsFloat()) // which keeps -0.0
	}
	return operate(newInt(0), sign, v)
}

func isWhole(v value) bool { return isInt(v) || is(bigInt, v) }

// maxBits bounds an integer, as Python bounds those that it prints.
const maxBits = 1 << 14

func toBig(v value) *big.Int {
	if isInt(v) {
		return big.NewInt(toInt64(v))
	}
	checkLength(len(str(v)), maxBits/3)
	n, _ := new(big.Int).SetString(str(v), 10)
	return n
}

func operateOnInts(a *big.Int, sign string, b *big.Int) *big.Int {
	switch sign {
	case "+":
		return a.Add(a, b)
	case "-":
		return a.Sub(a, b)
	case "*":
		return a.Mul(a, b)
	case "**":
		if !b.IsInt64() || b.Int64() > int64(maxBits/max(a.BitLen(), 1)) {
			panic(fault("a power is too large"))
		}
		return a.Exp(a, b, nil)
	}
	if b.Sign() == 0 {
		panic(fault("division by zero"))
	}
	quotient, remainder := a.QuoRem(a, b, new(big.Int))
	if remainder.Sign() == -b.Sign() { // Python rounds down, and Go towards zero.
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}
	if sign == "%" {
		return remainder
	}
	return quotient
}

func operateOnFloats(a float64, sign string, b float64) float64 {
	switch sign {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "**":
		return math.Pow(a, b)
	}
	if b == 0 {
		panic(fault("division by zero"))
	}
	remainder := math.Mod(a, b)
	if remainder != 0 && remainder < 0 != (b < 0) {
		remainder += b
	}
	switch sign {
	case "%":
		return math.Copysign(remainder, b)
	case "//":
		return math.Round((a - remainder) / b)
	}
	return a / b
}

// compareAll takes a chain such as a < b <= c.
func compareAll(chain []value) value {
	for ; len(chain) > 1; chain = chain[2:] {
		if !compare(chain[0], chain[1].AsString(), chain[2]) {
			return jinja.NewBool(false)
		}
	}
	return jinja.NewBool(true)
}

func compare(a value, sign string, b value) bool {
	switch sign {
	case "==", "!=":
		return equal(a, b, 0) == (sign == "==")
	case "in", "not in":
		return contains(b, a) == (sign == "in")
	case "<":
		return order(a, b, 0) < 0
	case "<=":
		return order(a, b, 0) <= 0
	case ">":
		return order(a, b, 0) > 0
	}
	return order(a, b, 0) >= 0
}

func equal(a, b value, depth int) bool {
	switch a, b = plain(a), plain(b); {
	case isNumber(a) && isNumber(b):
		return order(a, b, depth) == 0
	case a.IsList() && b.IsList():
		return isTuple(a) == isTuple(b) &&
			slices.EqualFunc(iterate(a), iterate(b), func(a, b value) bool { return equal(a, b, deeper(depth)) })
	case a.IsDict() && b.IsDict():
		differs := func(key string) bool {
			other, ok := b.AsDict().Get(key)
			return !ok || !equal(a.AsDict().Data[key], other, deeper(depth))
		}
		return a.AsDict().Len() == b.AsDict().Len() && !slices.ContainsFunc(a.AsDict().Keys, differs)
	}
	return a.Equals(b)
}

func order(a, b value, depth int) int {
	switch a, b = plain(a), plain(b); {
	case isInt(a) && isInt(b):
		return cmp.Compare(toInt64(a), toInt64(b))
	case isWhole(a) && isWhole(b):
		return toBig(a).Cmp(toBig(b))
	case isNumber(a) && isNumber(b):
		return cmp.Compare(toFloat(a), toFloat(b))
	case a.IsString() && b.IsString():
		return strings.Compare(a.AsString(), b.AsString())
	case a.IsList() && b.IsList():
		return slices.CompareFunc(iterate(a), iterate(b), func(a, b value) int {
			if equal(a, b, depth) { // which need have no order
				return 0
			}
			return order(a, b, deeper(depth))
		})
	}
	panic(faultf("%s and %s have no order", describe(a), describe(b)))
}

func contains(container, v value) bool {
	switch container = plain(container); {
	case container.IsString():
		return strings.Contains(container.AsString(), toString(v))
	case container.IsDict():
		return container.AsDict().Has(keyOf(v))
	}
	return slices.ContainsFunc(iterate(container), func(item value) bool { return equal(item, v, 0) })
}
