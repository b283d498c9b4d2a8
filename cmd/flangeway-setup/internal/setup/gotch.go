package setup

import "strings"

// cudaLibraries are on gotch's link line whatever the machine. An empty archive
// stands in for each that libtorch's own folder lacks.
var cudaLibraries = []string{
	"torch", "torch_cuda", "c10_cuda", "caffe2_nvrtc",
	"cuda", "cudart", "cublas", "cudnn", "nvrtc", "nvrtc-builtins", "nvToolsExt",
}

const emptyArchive = "!<arch>\n"

const launcherName = "flangeway-cxx"

// compilerVar tells the launcher the real compiler. An argument would not do:
// Go's linker drops the arguments in CXX when it asks which flags are supported.
const compilerVar = "FLANGEWAY_CXX"

// launcher stands in for the C++ compiler, because gotch's own flags come after
// CGO_CXXFLAGS and so win.
const launcher = `#!/bin/sh
# gotch's C++ only forwards calls to libtorch, and optimising it doubles the
# time of the first build. Its copies of inline functions are hidden, so that
# libtorch keeps calling its own optimised ones. Other files are left alone.
case "$*" in
*torch_api.cpp*)
	exec ${FLANGEWAY_CXX:-c++} "$@" -w -O0 -g0 -fvisibility-inlines-hidden ;;
esac
exec ${FLANGEWAY_CXX:-c++} "$@"
`

// gotchRecipe makes what gotch needs to build unmodified without CUDA.
func gotchRecipe() recipe {
	return recipe{
		name: "gotch",
		pins: launcher + strings.Join(cudaLibraries, " "),
		build: func(dir, _ string) error {
			files := map[string]string{launcherName: launcher}
			for _, name := range cudaLibraries {
				files["lib"+name+".a"] = emptyArchive
			}
			return writeFiles(dir, 0o755, files)
		},
	}
}
