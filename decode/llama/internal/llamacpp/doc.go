// Package llamacpp is all that the runtime asks of llama.cpp, by way of yzma. It turns the
// library's log lines and failed assertions into errors.
package llamacpp
