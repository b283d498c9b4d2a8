package notation

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// Repetition reads *, +, ? or a count in braces, if one comes next, and applies it to
// a part. Within the braces it calls skip wherever space may stand.
func (s *Scanner) Repetition(part rules.Expr, skip func()) (repeated rules.Expr, ok bool) {
	start := s.at
	s.Spend(start, 1) // every item comes by here, and every repetition of it
	switch {
	case s.Take("*"):
		return rules.Repeat{Part: part, Max: rules.Unbounded}, true
	case s.Take("+"):
		return rules.Repeat{Part: part, Min: 1, Max: rules.Unbounded}, true
	case s.Take("?"):
		return rules.Repeat{Part: part, Max: 1}, true
	case s.Take("{"):
		lo, hi := s.Counts(skip)
		return s.Repeat(start, part, lo, hi), true
	}
	return part, false
}

// Counts reads what follows the brace in {m}, {m,}, {,n} or {m,n}.
func (s *Scanner) Counts(skip func()) (lo, hi int) {
	if skip(); !s.Sees(",") {
		lo = s.Number()
		skip()
	}
	if hi = lo; s.Take(",") {
		if skip(); s.SeesAny(Digits) {
			hi = s.Number()
			skip()
		} else {
			hi = rules.Unbounded
		}
	}
	s.Need("}")
	return lo, hi
}

// Repeat checks counts that were written at an offset, and applies them to a part.
func (s *Scanner) Repeat(offset int, part rules.Expr, lo, hi int) rules.Repeat {
	if lo > hi {
		s.Failf(offset, "found the counts %d and %d, expected the smaller one first", lo, hi)
	}
	return rules.Repeat{Part: part, Min: lo, Max: hi}
}

// Token reads <name>, or ids such as <[7]>, <[1-5,9]>, <[^7]> and <[*]>.
func (s *Scanner) Token() (token rules.Token) {
	start := s.at
	if s.Need("<"); !s.Take("[") {
		if s.Until(">\r\n") == "" {
			s.Expected("a token's name")
		}
		s.Need(">")
		return rules.Token{Names: []string{s.Since(start)}}
	}
	if s.Take("*") {
		token.Except = true
	} else {
		token.Except = s.Take("^")
		for more := true; more; more = s.Take(",") {
			token.IDs = append(token.IDs, s.idRange())
		}
	}
	s.Need("]")
	s.Need(">")
	return token
}

func (s *Scanner) idRange() rules.IDRange {
	s.While(" ")
	start := s.at
	s.Spend(start, 1)
	lo := s.Number()
	hi := lo
	if s.Take("-") {
		hi = s.Number()
	}
	if lo > hi {
		s.Failf(start, "found the ids %d and %d, expected the smaller one first", lo, hi)
	}
	s.While(" ")
	return rules.IDRange{Lo: lo, Hi: hi}
}

// Group reads a bracket, then the inside with a function, and then the closing bracket.
func (s *Scanner) Group(closing string, inside func() rules.Expr) rules.Expr {
	start := s.at
	if s.Next(); s.depth == s.Budget.Depth {
		s.TooDeep(start)
	}
	s.depth++
	e := inside()
	s.depth--
	if s.AtEnd() {
		s.Failf(start, "this bracket is never closed, expected '%s'", closing)
	}
	s.Need(closing)
	return e
}

// Block is [Scanner.Group] for braces in which line ends count again.
func (s *Scanner) Block(inside func()) {
	if s.SkipLines(); !s.Sees("{") {
		s.Expected("'{'")
		return
	}
	s.Group("}", func() rules.Expr {
		outer := s.base
		s.base = s.depth
		inside()
		s.base = outer
		return nil
	})
}

// TooDeep reports nesting beyond the limit.
func (s *Scanner) TooDeep(offset int) {
	s.Failf(offset, "%w", s.Budget.Passed(machine.Depth, "expressions nest too deeply"))
}

// SetBody gives a rule its body. Repetitions nest without brackets, so counting those
// is not enough to bound its depth.
func (s *Scanner) SetBody(rule *rules.Rule, body rules.Expr) {
	if rule.Body = body; deeperThan(s.Budget.Depth, body) {
		s.TooDeep(rule.Offset)
	}
}

func deeperThan(limit int, e rules.Expr) bool {
	var parts []rules.Expr
	switch e := e.(type) {
	case rules.Sequence:
		parts = e
	case rules.Choice:
		parts = e
	case rules.Repeat:
		parts = []rules.Expr{e.Part}
	}
	return slices.ContainsFunc(parts, func(part rules.Expr) bool { return limit == 0 || deeperThan(limit-1, part) })
}

// Unwrap returns a list's only part, or else the list.
func Unwrap[List rules.Sequence | rules.Choice](list List) rules.Expr {
	if len(list) == 1 {
		return list[0]
	}
	return rules.Expr(list)
}
