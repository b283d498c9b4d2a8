package template

import (
	"errors"
	"slices"

	"github.com/ardanlabs/jinja"
)

// A method takes the place of the library's.
type method struct {
	isFor  func(jinja.Value) bool
	stores bool // its arguments, in the receiver
	call   func(self jinja.Value, args arguments) (jinja.Value, error)
}

var methods = map[string]method{
	"append": {jinja.Value.IsList, true, appendItem},
	"insert": {jinja.Value.IsList, true, insertItem},
	"update": {jinja.Value.IsDict, true, updateDict},
}

// method is the filter that stands for the dot before one of the methods' names.
func (s *sandbox) method(args arguments, _ keywords) (jinja.Value, error) {
	self, name := args[0], args[1].AsString()
	if self.IsDict() && self.AsDict().Has(name) {
		return self.AsDict().Data[name], nil
	}
	m := methods[name]
	if !m.isFor(self) {
		return jinja.Undefined(), nil
	}
	return jinja.NewCallable(name, func(args arguments, _ keywords) (jinja.Value, error) {
		if s.err != nil {
			return jinja.Undefined(), s.err
		}
		result, err := m.call(self, args)
		if err == nil && m.stores {
			err = s.noteStored(args)
		}
		return result, err
	}), nil
}

func appendItem(self jinja.Value, args arguments) (jinja.Value, error) {
	if len(args) != 1 {
		return jinja.Undefined(), errors.New("append takes one value")
	}
	self.AsList().Append(args[0])
	return jinja.None(), nil
}

func insertItem(self jinja.Value, args arguments) (jinja.Value, error) {
	if len(args) != 2 || !args[0].IsInt() {
		return jinja.Undefined(), errors.New("insert takes an index and a value")
	}
	list, at := self.AsList(), int(args[0].AsInt())
	if at < 0 {
		at += list.Len()
	}
	list.Items = slices.Insert(list.Items, min(max(at, 0), list.Len()), args[1])
	return jinja.None(), nil
}

func updateDict(self jinja.Value, args arguments) (jinja.Value, error) {
	if len(args) != 1 || !args[0].IsDict() {
		return jinja.Undefined(), errors.New("update takes one dict")
	}
	for _, key := range args[0].AsDict().OrderedKeys() {
		self.AsDict().Set(key, args[0].AsDict().Data[key])
	}
	return jinja.None(), nil
}
