package jsonvalue

import (
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Follow returns the value at a JSON Pointer, or the last one on the way to it.
func (v *Value) Follow(pointer string) *Value {
	for _, token := range strings.Split(pointer, "/")[1:] {
		i, err := strconv.Atoi(token)
		if v.Kind == Object || err != nil {
			i = slices.IndexFunc(v.Items, func(m Value) bool { return PointerToken(m.Key) == token })
		}
		if i < 0 || i >= len(v.Items) {
			break
		}
		v = &v.Items[i]
	}
	return v
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// PointerToken escapes a key for use in a JSON Pointer.
func PointerToken(key string) string { return pointerEscaper.Replace(key) }

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// PointerKey undoes [PointerToken].
func PointerKey(token string) string {
	if !strings.Contains(token, "~") {
		return token
	}
	return pointerUnescaper.Replace(token)
}

// PointerTo returns the JSON Pointer of the value within v that starts at an offset. It goes
// by the offsets, which grow along a container's items.
func (v *Value) PointerTo(offset int32) string {
	var pointer strings.Builder
	for v.Offset != offset {
		i := sort.Search(len(v.Items), func(i int) bool { return v.Items[i].Offset > offset }) - 1
		if v.Kind == Array {
			pointer.WriteString("/" + strconv.Itoa(i))
		} else {
			pointer.WriteString("/" + PointerToken(v.Items[i].Key))
		}
		v = &v.Items[i]
	}
	return pointer.String()
}

// All yields v and the values within it, in the order of the text, each with its JSON Pointer.
func (v *Value) All(yield func(pointer string, value *Value) bool) { v.all("", yield) }

func (v *Value) all(pointer string, yield func(string, *Value) bool) bool {
	if !yield(pointer, v) {
		return false
	}
	for i := range v.Items {
		token := PointerToken(v.Items[i].Key)
		if v.Kind == Array {
			token = strconv.Itoa(i)
		}
		if !v.Items[i].all(pointer+"/"+token, yield) {
			return false
		}
	}
	return true
}
