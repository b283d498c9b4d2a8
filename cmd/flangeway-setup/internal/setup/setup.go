// Package setup installs what the native packages and the Python scripts need,
// in the user's cache folder.
//
// It embeds its pins, so it needs no checkout. It imports no module that decode/hub does
// not, so a module that loads a model has all that it takes in its go.sum.
package setup

// The environment variables with which a user overrides the defaults.
const (
	cmakeVar         = "CMAKE_ARGS"
	cudaVar          = "FLANGEWAY_CUDA"
	libtorchVar      = "FLANGEWAY_LIBTORCH"
	libtokenizersVar = "FLANGEWAY_LIBTOKENIZERS"
)
