package earley

// positions is a set that is quick to empty, and quick while each instruction is
// reached in one call only.
type positionSet struct {
	generation uint64
	first      []stamp // by instruction
	others     map[position]bool
	overlaps   int // how often an instruction was reached in another call than the first
}

type stamp struct{ generation, call uint64 }

func (s *positionSet) reset() { s.generation, s.others, s.overlaps = s.generation+1, nil, 0 }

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
	if s.overlaps++; s.others[p] {
		return false
	}
	if s.others == nil {
		s.others = map[position]bool{}
	}
	s.others[p] = true
	return true
}
