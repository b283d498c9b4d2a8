package earley

// A queue is a heap of numbers that are not negative, the one of least priority first.
// Each is packed with its priority in the high half, so one comparison orders them.
type queue []uint64

func (q *queue) push(priority, value int32) {
	h := append(*q, uint64(priority)<<32|uint64(value))
	for i := len(h) - 1; i > 0 && h[i] < h[(i-1)/2]; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *queue) pop() (priority, value int32) {
	h := *q
	top, last := h[0], len(h)-1
	h[0] = h[last]
	*q = h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1] < h[child] {
			child++
		}
		if h[i] <= h[child] {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	return int32(top >> 32), int32(top)
}
