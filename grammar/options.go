package grammar

// An Option changes how a grammar is compiled.
type Option func(*options)

type options struct{}
