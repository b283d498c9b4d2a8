package jsonvalue

// Write spells a value without whitespace, and with its keys in their order.
func Write(v *Value) string { return string(Append(nil, v)) }

// Quote returns the usual spelling of s, with its quotes.
func Quote(s string) string { return `"` + Spell(s) + `"` }

// Append appends what [Write] returns.
func Append(out []byte, v *Value) []byte { return appendValue(out, v, "") }

// WriteSpaced is [Write] with a space after each comma and colon.
func WriteSpaced(v *Value) string { return string(appendValue(nil, v, " ")) }

func appendValue(out []byte, v *Value, space string) []byte {
	var brackets string
	switch v.Kind {
	case String:
		return appendString(out, v.Text)
	case Array:
		brackets = "[]"
	case Object:
		brackets = "{}"
	default:
		return append(out, v.Text...)
	}
	out = append(out, brackets[0])
	for i := range v.Items {
		if i > 0 {
			out = append(append(out, ','), space...)
		}
		if v.Kind == Object {
			out = append(append(appendString(out, v.Items[i].Key), ':'), space...)
		}
		out = appendValue(out, &v.Items[i], space)
	}
	return append(out, brackets[1])
}

func appendString(out []byte, s string) []byte {
	return append(AppendSpelled(append(out, '"'), s), '"')
}
