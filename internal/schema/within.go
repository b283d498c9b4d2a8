package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// confineAll holds strings and keys to [Options.Within]. Like closing, it comes after the
// logic is multiplied out, and so can only narrow a schema.
func (s *Schema) confineAll(disjuncts []disjunct) []disjunct {
	s.spend(len(disjuncts))
	confined := make([]disjunct, len(disjuncts))
	for i, d := range disjuncts {
		confined[i] = s.confine(d)
	}
	return confined
}

func (s *Schema) confine(d disjunct) disjunct {
	confined := func(r stringRule) *stringRule {
		r.patterns = append(slices.Clip(r.patterns), pattern{inner: s.options.Within, outer: s.options.Within})
		return &r
	}
	anyString := stringRule{max: Unbounded}
	switch {
	case d.kind == jsonvalue.Object:
		if s.confinedKeys == nil {
			names := s.newNode(stringDisjunct(*confined(anyString)))
			s.confinedKeys = &objectRule{max: Unbounded, names: names, evaluatesNothing: true, testOnly: true}
		}
		d.objects = append(slices.Clip(d.objects), s.confinedKeys)
	case d.kind == jsonvalue.String && d.strings == nil:
		d.strings = confined(anyString)
	case d.kind == jsonvalue.String && !slices.ContainsFunc(d.strings.patterns, func(p pattern) bool { return !p.negated }):
		d.strings = confined(*d.strings)
	}
	return d
}
