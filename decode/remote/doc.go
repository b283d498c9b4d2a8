// Package remote runs a model on a server: vLLM, SGLang, llama.cpp's server, Ollama, OpenAI,
// or another with OpenAI's API.
//
// [Connect] returns a [Server], which the calls of package decode take as their model. The
// grammar goes to the server in a form that it takes. Servers drop what they cannot
// enforce and do not say so, so the answer is checked as it arrives. At the first invalid
// byte the request is cancelled, and made again with the reason. If the model keeps to no valid
// text, the error is [ErrInvalid].
//
// A grammar or an option that a server cannot take is [errors.ErrUnsupported], before any
// request. docs/servers.md has the details.
package remote
