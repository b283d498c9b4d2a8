package goschema

import (
	"fmt"
	"slices"
)

// A property is a key of a struct's schema.
type property struct {
	key      string
	schema   object
	required bool
	siblings []setting // what it asks of the other keys
	at       path
}

// withSiblings adds to a struct's schema which of its keys go together.
func (w *writer) withSiblings(s object, properties []property) (object, error) {
	tables := map[string]object{} // by word: the keys of each group, or those that each key needs
	for _, p := range properties {
		for _, setting := range p.siblings {
			entry, key := setting.argument, p.key
			if setting.word == "dependentRequired" {
				entry, key = p.key, setting.argument
			}
			if !slices.ContainsFunc(properties, func(p property) bool { return p.key == key }) {
				if err := w.refuse(setting, p.at, fmt.Errorf("the struct has no key %q", key)); err != nil {
					return nil, err
				}
				continue
			}
			keys, _ := tables[setting.word].get(entry)
			if !slices.ContainsFunc(keys.Items, func(v value) bool { return v.Text == key }) {
				tables[setting.word] = tables[setting.word].with(entry, array(append(keys.Items, text(key))...))
			}
		}
	}
	for _, choice := range [][2]string{{"oneof_required", "oneOf"}, {"anyof_required", "anyOf"}} {
		var branches []value
		for _, keys := range tables[choice[0]] {
			branches = append(branches, object{}.with("required", keys).value())
		}
		if branches != nil {
			s = s.with(choice[1], array(branches...))
		}
	}
	if needs := tables["dependentRequired"]; needs != nil {
		s = s.with("dependentRequired", needs.value())
	}
	return s, nil
}
