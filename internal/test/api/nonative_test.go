//go:build !native

package api

const native = false
