package schema

import (
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// StringMark starts the key of a string, which goes on with its usual spelling.
const StringMark = '"'

// AppendKey appends a key that two values share only if JSON Schema calls them
// equal. It never holds the byte 0xFF.
func AppendKey(key []byte, v *jsonvalue.Value) []byte {
	const separator = 0xFE // not in UTF-8
	switch v.Kind {
	case jsonvalue.Number:
		return decimal.AppendKey(key, []byte(v.Text))
	case jsonvalue.String:
		return jsonvalue.AppendSpelled(append(key, StringMark), v.Text)
	case jsonvalue.Array:
		key = append(key, '[')
		for i := range v.Items {
			key = append(AppendKey(key, &v.Items[i]), separator)
		}
		return append(key, ']')
	case jsonvalue.Object:
		key = append(key, '{')
		// Objects are equal whatever the order of their members.
		byKey := func(a, b jsonvalue.Value) int { return strings.Compare(a.Key, b.Key) }
		for _, m := range slices.SortedFunc(slices.Values(v.Items), byKey) {
			key = append(key, StringMark)
			key = append(key, m.Key...)
			key = append(key, separator)
			key = append(AppendKey(key, &m), separator)
		}
		return append(key, '}')
	}
	return append(key, v.Text...)
}
