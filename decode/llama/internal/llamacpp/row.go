package llamacpp

import "errors"

// A Row is a token of a forward pass. It continues each of its sequences, which are the same so far.
type Row struct {
	Token, Position int
	Sequences       []int
	Scored          bool
}

// ErrNoRoom says that the cache has too few free cells for a pass.
var ErrNoRoom = errors.New("the cache is full")
