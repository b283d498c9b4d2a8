//go:build native

package api

const native = true
