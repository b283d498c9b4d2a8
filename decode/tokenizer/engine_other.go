//go:build !native

package tokenizer

const built = false

func openEngine([]byte) (engine, error) {
	return nil, errNotBuilt
}
