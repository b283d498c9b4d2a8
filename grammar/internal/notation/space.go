package notation

// Skip passes over space and asides. Only in a group does that include line ends.
func (s *Scanner) Skip() {
	if s.depth > s.base {
		s.SkipLines()
	} else {
		s.skipAll(" \t")
	}
}

// SkipLines passes over space, asides and line ends.
func (s *Scanner) SkipLines() { s.skipAll(" \t\r\n") }

func (s *Scanner) skipAll(space string) {
	s.While(space)
	for s.Aside != nil && s.Aside() {
		s.While(space)
	}
}

// TakeBar reads a bar, which may open a later line.
func (s *Scanner) TakeBar() bool {
	start := s.Offset()
	if s.SkipLines(); s.Take("|") {
		return true
	}
	s.Seek(start)
	return false
}
