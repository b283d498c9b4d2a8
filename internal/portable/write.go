// Package portable rewrites a JSON Schema for another engine, which gets one document and
// none of our options.
package portable

import "github.com/flangeway/flangeway/internal/jsonvalue"

// Write spells a value without whitespace, and with its keys in their order.
func Write(v *jsonvalue.Value) string { return string(appendValue(nil, v)) }

func appendValue(out []byte, v *jsonvalue.Value) []byte {
	var brackets string
	switch v.Kind {
	case jsonvalue.String:
		return appendString(out, v.Text)
	case jsonvalue.Array:
		brackets = "[]"
	case jsonvalue.Object:
		brackets = "{}"
	default:
		return append(out, v.Text...)
	}
	out = append(out, brackets[0])
	for i := range v.Items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Kind == jsonvalue.Object {
			out = append(appendString(out, v.Items[i].Key), ':')
		}
		out = appendValue(out, &v.Items[i])
	}
	return append(out, brackets[1])
}

func appendString(out []byte, s string) []byte {
	return append(jsonvalue.AppendSpelled(append(out, '"'), s), '"')
}
