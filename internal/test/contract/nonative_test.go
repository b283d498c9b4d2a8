//go:build !native

package contract

const native = false
