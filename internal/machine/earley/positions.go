package earley

// positions is a set that is quick to empty, and quick while each instruction is
// reached in one call only.
type positions struct {
	round  uint64
	first  []stamp // by instruction
	others map[position]bool
	rivals int // how often an instruction was reached in another call than the first
}

type stamp struct{ round, call uint64 }

func (s *positions) reset() { s.round, s.others, s.rivals = s.round+1, nil, 0 }

// add reports whether p is new.
func (s *positions) add(p position) bool {
	first := &s.first[p.at]
	if first.round != s.round {
		*first = stamp{s.round, p.call.id}
		return true
	}
	if first.call == p.call.id {
		return false
	}
	if s.rivals++; s.others[p] {
		return false
	}
	if s.others == nil {
		s.others = map[position]bool{}
	}
	s.others[p] = true
	return true
}
