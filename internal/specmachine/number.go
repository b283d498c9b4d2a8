package specmachine

// maxNumber is the most characters that a spec's number has.
const maxNumber = 12

// A number is the part of a number that has been read.
type number struct {
	last   part
	length uint8
}

// A part is what the last character of a number was.
type part uint8

const (
	nothing part = iota
	minus
	zero // a leading one, which no digit may follow
	whole
	point
	fraction
	e
	eMinus
	exponent
)

func (n number) complete() bool {
	return n.last == zero || n.last == whole || n.last == fraction || n.last == exponent
}

// step appends b, if the number then still has room for a digit that it needs.
func (n number) step(b byte) (number, bool) {
	digit := '0' <= b && b <= '9'
	switch {
	case b == '-' && n.last == nothing:
		n.last = minus
	case b == '-' && n.last == e:
		n.last = eMinus
	case b == '0' && n.last <= minus:
		n.last = zero
	case digit && (n.last <= minus || n.last == whole):
		n.last = whole
	case digit && (n.last == point || n.last == fraction):
		n.last = fraction
	case digit && n.last >= e:
		n.last = exponent
	case b == '.' && (n.last == zero || n.last == whole):
		n.last = point
	case b == 'e' && (n.last == zero || n.last == whole || n.last == fraction):
		n.last = e
	default:
		return n, false
	}
	n.length++
	return n, n.length < maxNumber || n.length == maxNumber && n.complete()
}
