// Package manual tests README.md and docs/: their Go compiles, and their links lead somewhere.
package manual
