//go:build native

package contract

const native = true
