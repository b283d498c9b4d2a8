package passage

import "slices"

// This file sorts the suffixes of a text in linear time, by induced sorting (SA-IS; Nong, Zhang
// and Chan, 2009). Package index/suffixarray does the same, but does not give out the order.
//
// A suffix rises if it is less than the suffix after it, and otherwise falls. A valley is a
// rising suffix that comes after a falling one. Given the order of the valleys, two passes
// put all other suffixes in their places. Given the valleys in any order, the same passes
// sort them by their text up to the next valley. If that leaves ties, the ranks of those
// pieces make a text of at most half the length, whose suffixes are sorted in the same way.

// sortSuffixes returns the positions of a text in the order of the suffixes that start there.
// All its symbols are less than symbols.
func sortSuffixes[T byte | int32](text []T, symbols int) []int32 {
	if len(text) == 0 {
		return nil
	}
	s := sorter[T]{
		text:    text,
		rises:   make([]bool, len(text)), // The last suffix falls, to the empty one.
		buckets: make([]int32, symbols+1),
		order:   make([]int32, len(text)),
	}
	for i := len(text) - 2; i >= 0; i-- {
		s.rises[i] = text[i] < text[i+1] || text[i] == text[i+1] && s.rises[i+1]
	}
	var valleys []int32
	for i, symbol := range text {
		s.buckets[int(symbol)+1]++
		if s.isValley(int32(i)) {
			valleys = append(valleys, int32(i))
		}
	}
	for i := range symbols {
		s.buckets[i+1] += s.buckets[i]
	}
	s.induce(valleys)
	s.induce(s.sortValleys(valleys))
	return s.order
}

type sorter[T byte | int32] struct {
	text    []T
	rises   []bool
	buckets []int32 // for each symbol, where in order the suffixes begin that start with it
	order   []int32
}

func (s *sorter[T]) isValley(at int32) bool { return at > 0 && s.rises[at] && !s.rises[at-1] }

// induce fills the order from that of the valleys. In a bucket the falling suffixes come first.
func (s *sorter[T]) induce(valleys []int32) {
	// An empty slot reads as position 0, which has no suffix before it to place.
	clear(s.order)
	free := slices.Clone(s.buckets[1:])
	putLast := func(at int32) {
		free[s.text[at]]--
		s.order[free[s.text[at]]] = at
	}
	putFirst := func(at int32) {
		s.order[free[s.text[at]]] = at
		free[s.text[at]]++
	}
	for _, at := range slices.Backward(valleys) {
		putLast(at)
	}

	copy(free, s.buckets)
	putFirst(int32(len(s.text) - 1)) // It comes before the empty suffix, which is the least.
	for _, at := range s.order {
		if at > 0 && !s.rises[at-1] {
			putFirst(at - 1)
		}
	}

	copy(free, s.buckets[1:])
	for _, at := range slices.Backward(s.order) {
		if at > 0 && s.rises[at-1] {
			putLast(at - 1)
		}
	}
}

// sortValleys sorts the valleys, once the order has them by their pieces.
func (s *sorter[T]) sortValleys(valleys []int32) []int32 {
	// No two valleys are neighbours, so half a position tells them apart.
	number := make([]int32, len(s.text)/2+1)
	for i, at := range valleys {
		number[at/2] = int32(i)
	}
	sorted := make([]int32, 0, len(valleys))
	ranks := make([]int32, len(valleys))
	distinct := 0
	var previous []T
	for _, at := range s.order {
		if !s.isValley(at) {
			continue
		}
		i := number[at/2]
		// The last piece runs to the end of the text and equals no other, so it is left empty.
		var piece []T
		if int(i)+1 < len(valleys) {
			piece = s.text[at : valleys[i+1]+1]
		}
		if piece == nil || !slices.Equal(piece, previous) {
			distinct++
		}
		ranks[i] = int32(distinct - 1)
		sorted = append(sorted, at)
		previous = piece
	}
	if distinct < len(valleys) {
		for rank, i := range sortSuffixes(ranks, distinct) {
			sorted[rank] = valleys[i]
		}
	}
	return sorted
}
