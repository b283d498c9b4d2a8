// Package setup installs what the native packages and the Python scripts need,
// in the user's cache folder.
//
// It imports nothing but the standard library, so it names a missing tool before
// anything is downloaded, and it embeds its pins, so it needs no checkout.
package setup

// The environment variables with which a user overrides the defaults.
const (
	cacheVar         = "FLANGEWAY_CACHE"
	cudaVar          = "FLANGEWAY_CUDA"
	libtorchVar      = "FLANGEWAY_LIBTORCH"
	libtokenizersVar = "FLANGEWAY_LIBTOKENIZERS"
)
