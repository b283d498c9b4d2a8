package goschema

import (
	"cmp"
	"reflect"
)

// property returns the schema of a member's value, and whether its key is required.
func (w *writer) property(m member, at path) (s object, required bool, err error) {
	settings, err := parseTag(m.Tag)
	if err != nil {
		return nil, false, at.errorf("%w", err)
	}
	flags, settings := partition(settings, presence)
	notes, settings := partition(settings, annotation)
	required, nullable, err := m.presence(flags)
	if err != nil {
		return nil, false, at.errorf("%w", err)
	}
	t, err := pointee(m.Type, at)
	if err != nil {
		return nil, false, err
	}
	_, isStandard := standard(t)
	jsonType := typeOf(t)

	switch {
	case t.Err != nil:
		err = at.errorf("%w", t.Err)
	case m.supplier != nil:
		err = at.errorf("the schema of the embedded %s cannot be spread over its fields; give it a name in a json tag", m.supplier.Text)
	case !m.Exported && t.hasReader():
		err = at.errorf("encoding/json cannot call the %s of an unexported field", readerName(t))
	case nullable && m.Type == t && t.hasReader() && !isStandard:
		err = at.errorf("only the schema of %s can say that it reads null; a pointer to it is nullable", t.Text)
	case m.asString:
		jsonType = "string"
		if s, err = quoted(t, settings); err != nil {
			err = at.errorf("%w", err)
		}
	default:
		s, err = w.value(t, settings, at)
	}
	if err != nil {
		return nil, false, err
	}
	if nullable {
		s = s.orNull()
	}
	if s, err = apply(s.described(m.Doc), jsonType, notes); err != nil {
		return nil, false, at.errorf("%w", err)
	}
	return s, required, nil
}

// presence reports whether the member's key is required, and whether its value may be null.
func (m member) presence(settings []setting) (required, nullable bool, err error) {
	optional, errOptional := flag(settings, "optional", m.omitted)
	required, errRequired := flag(settings, "required", !optional)
	nullable, errNullable := flag(settings, "nullable", m.Type.Kind == reflect.Pointer)
	return required, nullable, cmp.Or(errOptional, errRequired, errNullable)
}

// checkKeyless refuses settings that could have no effect, because their field is
// unexported or is an embedded struct whose fields take its place. It also
// refuses an embedded type that is not known, since that may be such a struct.
func checkKeyless(t *Type, at path, seen map[*Type]bool) error {
	seen[t] = true
	for _, f := range t.Fields {
		if f.Embedded && !f.isSkipped() && f.Type.direct().isUnknown() {
			return at.field(f.Name, f.Place).errorf("%w", f.Type.direct().Err)
		}
		spread := f.embedsStruct() && !newMember(f, route{}).tagged
		if f.isSkipped() || !spread && (f.Exported || f.embedsStruct()) {
			continue
		}
		if settings, err := parseTag(f.Tag); err != nil {
			return at.field(f.Name, f.Place).errorf("%w", err)
		} else if len(settings) > 0 {
			return at.field(f.Name, f.Place).errorf("%s does not apply to a field that has no key of its own", settings[0].word)
		}
		if spread && !seen[f.Type.direct()] {
			if err := checkKeyless(f.Type.direct(), at.field(f.Name, f.Place), seen); err != nil {
				return err
			}
		}
	}
	return nil
}
