// Package libtorch wraps the few tensor operations that a transformer needs.
// It is empty without the build tag "native".
//
// It sits on gotch's package libtch and imports no other part of gotch: package
// ts costs more per operation than most of ours take, and the root package can
// end the process from its init.
//
// A [Team] runs computations and a [Scope] owns their tensors. libtorch itself
// runs on one thread, since its product with packed weights would ignore more;
// a computation spreads its work over the team with [Scope.Parallel].
package libtorch
