package earley

// A positionSet is quick to empty, and needs no map while each instruction is reached in
// one call only, which is the usual case.
type positionSet struct {
	generation uint64  // counts the resets
	first      []stamp // by instruction
	others     map[position]bool
	overlaps   int // how often an instruction was reached in another call than the first
}

// A stamp is the first call that reached an instruction. It is void in later generations.
type stamp struct{ generation, call uint64 }

func (s *positionSet) reset() {
	s.generation++
	s.others = nil
	s.overlaps = 0
}

// add reports whether p is new.
func (s *positionSet) add(p position) bool {
	first := &s.first[p.at]
	if first.generation != s.generation {
		*first = stamp{s.generation, p.call.id}
		return true
	}
	if first.call == p.call.id {
		return false
	}
	s.overlaps++
	if s.others[p] {
		return false
	}
	if s.others == nil {
		s.others = map[position]bool{}
	}
	s.others[p] = true
	return true
}
