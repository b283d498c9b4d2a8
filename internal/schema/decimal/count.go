package decimal

import "bytes"

// This file counts the members that start with a text, and those of them that may be taken.
// Where the former are more, there is no need to search for a free one.

// Count returns how many members start with a text, up to most.
func (sp *Spelling) Count(text []byte, most int) int {
	c := counter{map[string]bool{}, most}
	if sp.Starts(text, c) {
		return most
	}
	return len(c.keys)
}

// A counter says that the first members which it is asked about are taken.
type counter struct {
	keys map[string]bool
	most int
}

func (c counter) Has(key []byte) bool {
	if len(c.keys) < c.most {
		c.keys[string(key)] = true
	}
	return c.keys[string(key)]
}

func (counter) Scratch() []byte { return nil }

// A Tally counts the keys that start with some bytes.
type Tally interface {
	With(prefix []byte) int
	Scratch() []byte
}

// MostTaken returns a bound on how many of the numbers in a tally start with a text. It does not
// grow as the text does.
func MostTaken(text []byte, taken Tally) int {
	n, key := split(text), taken.Scratch()
	if n.negative {
		key = append(key, '-')
	}
	sign := len(key)
	key = append(key, n.whole...)
	key = append(key, n.fraction...)
	key = append(key[:sign], bytes.TrimLeft(key[sign:], "0")...)
	if len(key) == sign {
		return taken.With(nil) // Zeros alone may start any digits, and the key of zero has no sign.
	}
	count := taken.With(key)
	// A key has no zeros at the end of its digits.
	if significant := bytes.TrimRight(key, "0"); len(significant) < len(key) {
		count += taken.With(append(significant, 'e'))
	}
	return count
}
