package goschema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// property returns all that a struct's schema says of a member.
func (w *writer) property(m member, at path) (property, error) {
	settings, doubts, err := readTags(m.Field)
	if err != nil {
		return property{}, at.errorf("%w", err)
	}
	w.warn(at, doubts...)
	t, err := pointee(m.Type, at)
	if err != nil {
		return property{}, err
	}
	p, nullable := property{key: m.key, at: at}, false
	if p.required, nullable, err = m.presence(settings); err != nil {
		return property{}, at.errorf("%w", err)
	}
	flags, settings := partition(settings, presence)
	notes, settings := partition(settings, annotation)
	p.siblings, settings = partition(settings, siblings)
	if _, isKnown := known(t); nullable && m.Type == t && t.hasReader() && !isKnown && !t.isOpaque() {
		asking := flags[slices.IndexFunc(flags, func(s setting) bool { return s.word == "nullable" })]
		if err := w.refuse(asking, at, fmt.Errorf("only the schema of %s can say that it reads null; a pointer to it is nullable", t.Text)); err != nil {
			return property{}, err
		}
		nullable = false
	}

	jsonType := typesOf(t).sole()
	switch {
	case t.Err != nil:
		err = at.errorf("%w", t.Err)
	case m.supplier != nil:
		err = at.errorf("the schema of the embedded %s cannot be spread over its fields; give it a name in a json tag", m.supplier.Text)
	case !m.Exported && t.hasReader():
		err = at.errorf("encoding/json cannot call the %s of an unexported field", readerName(t))
	case m.asString:
		jsonType = "string"
		p.schema, err = w.quoted(t, settings, at)
	default:
		p.schema, err = w.value(t, settings, at)
	}
	if err != nil {
		return property{}, err
	}
	if nullable {
		p.schema = p.schema.orNull()
	}
	p.schema = w.annotate(p.schema.described(m.Doc), jsonType, typesOf(innermost(t)).sole(), notes, at)
	return p, nil
}

// presence reports whether the member's key is required, and whether its value may be null.
func (m member) presence(settings []setting) (required, nullable bool, err error) {
	isInGroup := sets(settings, "oneof_required", "anyof_required")
	settings, _ = partition(settings, presence)
	optional, errOptional := flag(settings, "optional", m.omitted || isInGroup)
	required, errRequired := flag(settings, "required", !optional)
	nullable, errNullable := flag(settings, "nullable", m.Type.Kind == reflect.Pointer)
	return required, nullable, cmp.Or(errOptional, errRequired, errNullable)
}

// checkKeyless refuses settings that could have no effect, because their field is
// unexported or is an embedded struct whose fields take its place. It also
// refuses an embedded type that is not known, since that may be such a struct.
func (w *writer) checkKeyless(t *Type, at path, seen map[*Type]bool) error {
	seen[t] = true
	for _, f := range t.Fields {
		if f.Embedded && !f.isSkipped() && f.Type.direct().isUnknown() {
			return at.field(f.Name, f.Place).errorf("%w", f.Type.direct().Err)
		}
		spread := f.embedsStruct() && !newMember(f, route{}).tagged
		if f.isSkipped() || !spread && (f.Exported || f.embedsStruct()) {
			continue
		}
		if err := w.checkKeylessTags(f, at.field(f.Name, f.Place)); err != nil {
			return err
		}
		if spread && !seen[f.Type.direct()] {
			if err := w.checkKeyless(f.Type.direct(), at.field(f.Name, f.Place), seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) checkKeylessTags(f Field, at path) error {
	settings, doubts, err := readTags(f)
	if err != nil {
		return at.errorf("%w", err)
	}
	// No library reads an unexported field, but some put a struct's own tags on a blank one.
	isRead := f.Embedded || f.Name == "_"
	if isRead {
		w.warn(at, doubts...)
	}
	for _, s := range settings {
		if s.isForeign() && (!isRead || keywords[s.word].about <= annotation) {
			continue
		}
		if err := w.refuse(s, at, fmt.Errorf("%s does not apply to a field that has no key of its own", s.word)); err != nil {
			return err
		}
	}
	return nil
}
