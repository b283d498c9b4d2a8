package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// maxSize is far above any real model's, and keeps products of sizes from overflowing.
const maxSize = 1 << 24

// fields reads an object of config.json. The first error sticks, so a list of
// fields needs no check between them. A null counts as an absent field.
type fields struct {
	values map[string]json.RawMessage
	path   string // what goes before a field's name in an error
	err    *error // shared with the objects nested in this one
}

func (f fields) fail(name, format string, args ...any) {
	if *f.err == nil {
		*f.err = fmt.Errorf("%s%s %s", f.path, name, fmt.Sprintf(format, args...))
	}
}

func (f fields) has(name string) bool { return f.values[name] != nil && !f.isNull(name) }

func (f fields) isNull(name string) bool { return string(f.values[name]) == "null" }

// either returns name if there is such a field, and otherwise its synonym.
func (f fields) either(name, synonym string) string {
	if f.has(name) {
		return name
	}
	return synonym
}

// spelling returns a field's value, on one line and short enough for an error.
func (f fields) spelling(name string) string {
	const limit = 200
	var line bytes.Buffer
	_ = json.Compact(&line, f.values[name]) // it was read from JSON
	if line.Len() > limit {
		return fmt.Sprintf("%.*s…", limit, &line)
	}
	return line.String()
}

func readField[T any](f fields, name, kind string, fallback T) T {
	var value T
	switch {
	case !f.has(name):
		return fallback
	case json.Unmarshal(f.values[name], &value) != nil:
		f.fail(name, "must be %s, not %s", kind, f.spelling(name))
		return fallback
	}
	return value
}

func (f fields) flag(name string, fallback bool) bool {
	return readField(f, name, "true or false", fallback)
}

func (f fields) text(name, fallback string) string { return readField(f, name, "a string", fallback) }

func (f fields) texts(name string) []string {
	return readField[[]string](f, name, "a list of strings", nil)
}

func (f fields) integer(name string, fallback int) int {
	return readField(f, name, "a whole number", fallback)
}

func (f fields) number(name string, fallback float64) float64 {
	return readField(f, name, "a number", fallback)
}

func (f fields) object(name string) fields {
	return fields{readField[map[string]json.RawMessage](f, name, "an object", nil), f.path + name + ".", f.err}
}

// required is the fallback of a size or a positive number that has none.
const required = 0

// size returns at least 1 even after an error, so that it is safe to divide by.
func (f fields) size(name string, fallback int) int {
	n := f.integer(name, fallback)
	switch {
	case n == required && !f.has(name):
		f.fail(name, "is missing")
	case n < 1 || n > maxSize:
		f.fail(name, "must be from 1 to %d, not %d", maxSize, n)
	default:
		return n
	}
	return 1
}

func (f fields) positive(name string, fallback float64) float64 {
	x := f.number(name, fallback)
	if x == required && !f.has(name) {
		f.fail(name, "is missing")
	} else if x <= 0 {
		f.fail(name, "must be positive, not %g", x)
	}
	return x
}

func (f fields) nonNegative(name string, fallback float64) float64 {
	x := f.number(name, fallback)
	if x < 0 {
		f.fail(name, "is negative: %g", x)
	}
	return x
}

// only refuses a field unless it is absent or has one of the supported values,
// which are of the types that encoding/json decodes to.
func (f fields) only(name string, supported ...any) {
	value := readField[any](f, name, "a JSON value", nil)
	if value != nil && !slices.ContainsFunc(supported, func(v any) bool { return reflect.DeepEqual(v, value) }) {
		f.fail(name, "%s is not supported", f.spelling(name))
	}
}
