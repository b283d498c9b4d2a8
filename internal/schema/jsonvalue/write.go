package jsonvalue

// Write spells a value without whitespace, and with its keys in their order.
func Write(v *Value) string { return string(Append(nil, v)) }

// Quote returns the usual spelling of s, with its quotes.
func Quote(s string) string { return `"` + Spell(s) + `"` }

// Append appends what [Write] returns.
func Append(out []byte, v *Value) []byte {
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
			out = append(out, ',')
		}
		if v.Kind == Object {
			out = append(appendString(out, v.Items[i].Key), ':')
		}
		out = Append(out, &v.Items[i])
	}
	return append(out, brackets[1])
}

func appendString(out []byte, s string) []byte {
	return append(AppendSpelled(append(out, '"'), s), '"')
}
