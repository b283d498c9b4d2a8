package machine

// A Vocabulary is what a machine needs to know to name tokens. It is comparable.
type Vocabulary interface {
	Len() int
	Piece(token int) []byte // empty for special and end tokens
	Special(name string) (token int, ok bool)
}

// A Binder is a machine that may name tokens. On its own it reads a name as its spelling.
type Binder interface {
	Machine

	// Bind returns the machine that reads the tokens of a vocabulary instead.
	Bind(v Vocabulary) (Machine, error)
}

// Marked is a submachine, and each of its states, whose texts hold a marker for which a
// special token may stand. No text starts with it.
type Marked interface{ Marker() string }

// A TokenState is a state to which it matters where tokens begin and which they are.
type TokenState interface {
	State

	// StepToken appends a token, whose piece is empty if it is a special one. If it reports
	// false it may have taken some of the bytes, and the caller must go back.
	StepToken(token int, piece []byte) bool

	// Names reports whether a token may come next, whatever its bytes.
	Names(token int) bool

	// NamesTokens reports whether that holds for any token.
	NamesTokens() bool
}

// StepToken is [TokenState.StepToken] for any state.
func StepToken(s State, token int, piece []byte) bool {
	if t, ok := s.(TokenState); ok {
		return t.StepToken(token, piece)
	}
	return len(piece) > 0 && Feed(s, piece) == len(piece)
}

// Names is [TokenState.Names] for any state.
func Names(s State, token int) bool {
	t, ok := s.(TokenState)
	return ok && t.Names(token)
}

func namesTokens(s State) bool {
	t, ok := s.(TokenState)
	return ok && t.NamesTokens()
}
