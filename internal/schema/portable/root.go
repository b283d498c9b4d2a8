package portable

import "github.com/flangeway/flangeway/internal/schema/jsonvalue"

// UntieRoot rewrites the references to a schema's root and the one at it. llama.cpp refuses
// the first, and after the second it follows no other.
func UntieRoot(root *jsonvalue.Value) {
	name, isRecursive := freeName(root, "self"), false
	Walk(root, func(v *jsonvalue.Value) {
		if ref := v.Get("$ref"); ref != nil && ref.Text == "#" {
			ref.Text, isRecursive = "#/$defs/"+name, true
		}
	})
	if isRecursive {
		self := clone(*root)
		Remove(&self, "$defs")
		Remove(&self, "definitions")
		define(root, name, self)
	}
	if ref := root.Get("$ref"); ref != nil && root.Get("anyOf") == nil {
		only := jsonvalue.Value{Kind: jsonvalue.Object, Items: []jsonvalue.Value{*ref}}
		*ref = jsonvalue.Value{Key: "anyOf", Kind: jsonvalue.Array, Items: []jsonvalue.Value{only}}
	}
}
