// Package peers tests grammar.For against the libraries whose types and tags it knows. They are
// imported nowhere else.
package peers
