package specmachine

import "github.com/flangeway/flangeway/internal/schema/decimal"

// A number is the part of a number that has been read.
type number struct {
	text   [MaxNumber]byte
	length uint8
	last   decimal.Part
}

// step appends b, if the number can then still end as one of allowed.
func (n number) step(b byte, allowed *decimal.Spelling) (number, bool) {
	part, ok := n.last.Step(b)
	if !ok || b == '+' || b == 'E' || n.length == MaxNumber {
		return n, false
	}
	n.text[n.length], n.length, n.last = b, n.length+1, part
	if allowed == nil {
		return n, n.length < MaxNumber || part.IsDigit()
	}
	return n, allowed.Starts(n.text[:n.length], nil)
}

func (n number) ends(allowed *decimal.Spelling) bool {
	return n.last.IsDigit() && (allowed == nil || allowed.Ends(n.text[:n.length]))
}
