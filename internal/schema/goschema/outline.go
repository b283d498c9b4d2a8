package goschema

import (
	"encoding/json"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A node is a JSON value with its extent in a text.
type node struct {
	value      // without its items
	items      []*node
	start, end int
}

// outline parses a valid text. It takes all that encoding/json does, which
// [jsonvalue.Parse] would not: a repeated key, for one.
func outline(source string) (*node, error) {
	d := json.NewDecoder(strings.NewReader(source))
	d.UseNumber()
	return nextNode(d, source)
}

func nextNode(d *json.Decoder, source string) (*node, error) {
	// The decoder stands at the end of the token before, ahead of any separator.
	rest := strings.TrimLeft(source[d.InputOffset():], jsonvalue.Whitespace+",:")
	n := &node{value: null, start: len(source) - len(rest)}
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		n.value = text(token)
	case json.Number:
		n.value = number(string(token))
	case bool:
		n.value = boolean(token)
	case json.Delim:
		n.value = array()
		if token == '{' {
			n.Kind = jsonvalue.Object
		}
		if err := n.readItems(d, source); err != nil {
			return nil, err
		}
	}
	n.end = int(d.InputOffset())
	return n, nil
}

// readItems reads up to and including the bracket that closes n.
func (n *node) readItems(d *json.Decoder, source string) error {
	for d.More() {
		var key string
		if n.Kind == jsonvalue.Object {
			token, err := d.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		item, err := nextNode(d, source)
		if err != nil {
			return err
		}
		item.Key = key
		n.items = append(n.items, item)
	}
	_, err := d.Token()
	return err
}
