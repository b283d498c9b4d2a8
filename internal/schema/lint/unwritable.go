package lint

import (
	"fmt"
	"strconv"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Unwritable returns the warning for a property that no value matches, with the keyword to put it at.
// The subschema v is to blame, and the culprit is its first keyword that leaves no value.
// The warning is nil if that is plainly meant.
func Unwritable(property string, v, culprit *jsonvalue.Value) (at *jsonvalue.Value, err error) {
	if culprit.Key == "not" && len(culprit.Items) == 0 {
		return culprit, nil // which is how the drafts without false say it
	}
	at, why := read(v).contradiction(culprit)
	return at, fmt.Errorf("the property %.60q can never be written, because %s", property, why)
}

func (s *subschema) contradiction(culprit *value) (at *value, why string) {
	enum, constant := s.keywords["enum"], s.keywords["const"]
	switch {
	case enum != nil && len(enum.Items) == 0:
		return enum, "the enum is empty; list its values, or remove it"
	case enum != nil && !s.allows(enum.Items[0].Kind):
		return enum, fmt.Sprintf("the type here is %s, and the enum has %.60s; %s", s.typeInWords(), jsonvalue.Write(&enum.Items[0]), s.fixFor(&enum.Items[0], enum))
	case constant != nil && !s.allows(constant.Kind):
		return constant, fmt.Sprintf("the type here is %s, and the constant is %.60s; %s", s.typeInWords(), jsonvalue.Write(constant), s.fixFor(constant, constant))
	}
	for _, pair := range [][2]string{{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"}} {
		if lo, hi := s.keywords[pair[0]], s.keywords[pair[1]]; isAbove(lo, hi) {
			return culprit, fmt.Sprintf("%q is above %q; swap them", lo.Key, hi.Key)
		}
	}
	return culprit, "this keyword leaves it no value; loosen it, or those that it contradicts"
}

func isAbove(a, b *value) bool {
	if a == nil || b == nil {
		return false
	}
	x, errX := strconv.ParseFloat(a.Text, 64)
	y, errY := strconv.ParseFloat(b.Text, 64)
	return errX == nil && errY == nil && x > y
}
