package goschema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
)

// apply adds settings to the schema of a JSON type.
func apply(o object, jsonType string, settings []setting) (object, error) {
	var added object
	for _, s := range settings {
		v, err := s.parse(jsonType)
		if err != nil {
			return nil, err
		}
		switch list := keywords[s.word].list; {
		case list != "":
			earlier, _ := added.get(list)
			added = added.with(list, array(append(earlier.Items, v)...))
		case s.word != "quote":
			v.Key = s.word
			added = append(added, v) // several tags may each have a pattern
		case v.IsTrue():
			added = added.with(quoteKeyword, v)
		}
	}
	for _, v := range added {
		o = o.narrow(v.Key, v)
	}
	return o, nil
}

// constrain is [apply] for settings that narrow, which it also checks. Once they are
// part of a larger schema, a contradiction would only make an optional key or an
// enum's value vanish.
func constrain(o object, jsonType string, settings []setting) (object, error) {
	choices, others := partition(settings, scalars)
	for i, s := range others {
		if _, err := s.parse(jsonType); err != nil {
			return nil, err
		}
		if err := tryOut(o, jsonType, others[:i+1]); err != nil {
			return nil, fmt.Errorf("%v: %w", s, err)
		}
	}
	if choices == nil {
		return apply(o, jsonType, settings)
	}
	kept, err := possibleChoices(o, jsonType, choices, others)
	if err != nil {
		return nil, err
	}
	narrowed, err := apply(o, jsonType, slices.DeleteFunc(slices.Clone(settings), func(s setting) bool {
		return s.word == "enum" && !slices.Contains(kept, s)
	}))
	return narrowed.without("minimum", "maximum"), err // every value has passed them
}

// possibleChoices returns the values that all lists have and the other settings allow. Within our
// own tag, a value that is ruled out is a mistake. Several rules just narrow one another.
func possibleChoices(o object, jsonType string, choices, others []setting) (kept []setting, err error) {
	var lists [][]value
	groups := byOrigin(choices)
	for _, group := range groups {
		listed, err := apply(nil, jsonType, group)
		if err != nil {
			return nil, err
		}
		lists = append(lists, listed[0].Items)
	}
	mayNarrow := len(groups) > 1 || slices.ContainsFunc(others, func(s setting) bool { return s.origin != choices[0].origin })
	for i, s := range groups[0] {
		lacksIt := func(list []value) bool {
			return !slices.ContainsFunc(list, func(v value) bool { return sameLabel(v, lists[0][i]) })
		}
		switch failure := tryOut(o, jsonType, append(slices.Clip(others), s)); {
		case failure != nil && !mayNarrow:
			return nil, fmt.Errorf("%v: %w", s, failure)
		case failure == nil && !slices.ContainsFunc(lists[1:], lacksIt):
			kept = append(kept, s)
		}
	}
	if kept == nil {
		return nil, errContradiction
	}
	return kept, nil
}

var errContradiction = fmt.Errorf("with the type and the other settings, %w", schema.ErrEmpty)

// tryOut compiles the top level of a schema under settings.
func tryOut(o object, jsonType string, settings []setting) error {
	if o = o.topLevel(); jsonType != "" {
		o = o.with("type", text(jsonType))
	}
	o, err := apply(o, jsonType, settings)
	if err != nil {
		return err
	}
	_, err = schema.Compile(encode(o.value()), schema.Options{GoSpelling: true})
	if errors.Is(err, schema.ErrEmpty) {
		return errContradiction
	} else if e, ok := errors.AsType[*schema.Error](err); ok {
		return e.Err
	}
	return err
}

// topLevel leaves out what may refer to definitions that are not written yet.
func (o object) topLevel() object {
	return o.without("$ref", "allOf", "properties", "propertyNames", "additionalProperties", "items")
}

// admit returns our own settings, and those of each foreign rule that check accepts beside
// them. It warns of the other rules. A fault in our own is left for the caller to meet.
func (w *writer) admit(settings []setting, at path, check func([]setting) error) []setting {
	foreign, kept := partitionFunc(settings, setting.isForeign)
	if foreign == nil || check(kept) != nil {
		return kept
	}
	for _, group := range byOrigin(foreign) {
		more := slices.Concat(kept, group)
		if err := check(more); err != nil {
			w.warn(at, unenforced(group[0].origin, err))
		} else {
			kept = more
		}
	}
	return kept
}

// refuse returns the error for a setting that cannot be enforced, or warns if it is foreign.
func (w *writer) refuse(s setting, at path, reason error) error {
	if !s.isForeign() {
		return at.errorf("%w", reason)
	}
	w.warn(at, unenforced(s.origin, reason))
	return nil
}
