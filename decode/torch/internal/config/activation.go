package config

// An Activation is the function between the two halves of a feed-forward layer.
type Activation int

// The activations.
const (
	SiLU Activation = iota
	ReLU
	GELU
	TanhGELU
)

// activations has the names that transformers uses. Some are one formula, computed in different ways.
var activations = map[string]Activation{
	"silu": SiLU, "swish": SiLU, "relu": ReLU, "gelu": GELU,
	"gelu_new": TanhGELU, "gelu_fast": TanhGELU, "gelu_pytorch_tanh": TanhGELU,
}

func readActivation(f fields, field, fallback string) Activation {
	name := f.text(field, fallback)
	a, ok := activations[name]
	if !ok {
		f.fail(field, "%q is not supported, only %s", name, keys(activations))
	}
	return a
}
