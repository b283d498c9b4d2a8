// Package contract tests what the project promises in writing.
//
// The exported API must equal api.txt. A feature is one line there, and one promise to
// users. The lines are cut so that a compatible change only adds some, and a break always
// changes or removes one.
//
// The Go in README.md and docs/ must compile, and their links must lead somewhere. The examples
// must use only what another module may import.
package contract
