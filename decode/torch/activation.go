//go:build native

package torch

import "github.com/flangeway/flangeway/internal/libtorch"

// An activation is a key of activations.
type activation string

// activations has the names that transformers uses. Some are one formula, computed in different ways.
var activations = map[string]func(*libtorch.Scope, libtorch.Tensor) libtorch.Tensor{
	"silu":              (*libtorch.Scope).SiLU,
	"swish":             (*libtorch.Scope).SiLU,
	"relu":              (*libtorch.Scope).ReLU,
	"gelu":              (*libtorch.Scope).GELU,
	"gelu_new":          (*libtorch.Scope).TanhGELU,
	"gelu_fast":         (*libtorch.Scope).TanhGELU,
	"gelu_pytorch_tanh": (*libtorch.Scope).TanhGELU,
}

func readActivation(f fields, field, fallback string) activation {
	name := f.text(field, fallback)
	if activations[name] == nil {
		f.fail(field, "%q is not supported, only %s", name, keys(activations))
	}
	return activation(name)
}

func (a activation) apply(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	return activations[string(a)](s, x)
}
