package setup

import (
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

//go:embed pins/libtorch.txt
var libtorchWheels string

//go:embed pins/cuda.txt
var cudaWheels string

// An edition is a choice of libraries from the pinned wheels.
type edition struct {
	name, wheels, cost string
	libraries          *regexp.Regexp
}

const cpuLibraries = `libtorch_cpu\.so|libc10\.so|libgomp.*|libcudart\.so\.12|libcupti\.so\.12`

var (
	cpuEdition = edition{"libtorch", libtorchWheels, "a 685 MB download", regexp.MustCompile(`^(` + cpuLibraries + `)$`)}

	cudaEdition = edition{"libtorch-cuda", libtorchWheels + cudaWheels, "a 2.4 GB download", regexp.MustCompile(
		`^(` + cpuLibraries + `|lib(torch_cuda|c10_cuda|caffe2_nvrtc)\.so|` +
			`lib(cublas|cudnn|cufft|curand|cusparse|nccl|nvrtc|nvJitLink|nvToolsExt).*\.so[.\d]*)$`)}
)

// libtorchVersion is the release whose C++ API gotch is generated from.
const libtorchVersion = "2.1"

// apiInclude is libtorch's second folder of headers.
const apiInclude = "include/torch/csrc/api/include"

func libtorchRecipe(c cache, e edition) recipe {
	return recipe{
		name:  e.name,
		pins:  e.wheels,
		cost:  e.cost,
		needs: []tool{pip},
		build: func(dir, work string) error {
			if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
				return fmt.Errorf("the pinned build is for linux/amd64, not %s/%s; set %s to a libtorch %s",
					runtime.GOOS, runtime.GOARCH, libtorchVar, libtorchVersion)
			}
			list := filepath.Join(work, "wheels.txt")
			if err := os.WriteFile(list, []byte(e.wheels), 0o644); err != nil {
				return err
			}
			// The wheels are only unpacked, so the user's Python does not matter.
			// pip keeps a wheel that is already in work if its hash is right.
			if err := c.run(pip, "download", "--require-hashes", "--no-deps", "--only-binary=:all:",
				"--python-version=3.11", "--platform=manylinux1_x86_64",
				"--requirement", list, "--dest", work); err != nil {
				return err
			}
			return e.unpackWheels(work, dir)
		},
	}
}

func (e edition) unpackWheels(from, dir string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".whl" {
			continue
		}
		if err := unpack(filepath.Join(from, entry.Name()), dir, e.placeOf); err != nil {
			return err
		}
	}
	return nil
}

// placeOf says where a wheel's member belongs in this edition, if it does.
func (e edition) placeOf(member string) (place string, ok bool) {
	folder, file := path.Split(member)
	switch {
	case file == "" || !filepath.IsLocal(member) || path.Clean(member) != member:
		return "", false
	case strings.HasPrefix(folder, "torch/include/"):
		return strings.TrimPrefix(member, "torch/"), true
	case e.libraries.MatchString(file):
		return path.Join("lib", file), true
	}
	return "", false
}

var versionMacro = regexp.MustCompile(`#define TORCH_VERSION_MAJOR (\d+)[^#]*#define TORCH_VERSION_MINOR (\d+)`)

// checkLibtorch turns what would be pages of C++ errors into one line.
func checkLibtorch(dir string, cuda bool) error {
	header, err := os.ReadFile(filepath.Join(dir, apiInclude, "torch", "version.h"))
	if err != nil {
		return fmt.Errorf("want the folder that holds libtorch's include and lib: %w", err)
	}
	m := versionMacro.FindSubmatch(header)
	if m == nil {
		return errors.New("torch/version.h states no version")
	}
	if version := fmt.Sprintf("%s.%s", m[1], m[2]); version != libtorchVersion {
		return fmt.Errorf("this is libtorch %s, and gotch needs %s", version, libtorchVersion)
	}
	if cuda && !exists(filepath.Join(dir, "lib", cudaLibrary)) {
		return fmt.Errorf("%s is set, and this libtorch has no lib/%s", cudaVar, cudaLibrary)
	}
	return nil
}

// abiMacro chooses between the two layouts of libstdc++'s strings. gotch must
// be compiled with the one that libtorch was.
const abiMacro = "-D_GLIBCXX_USE_CXX11_ABI="

// abiFlag reads libtorch's choice from the names of its symbols.
func abiFlag(dir string) (string, error) {
	if runtime.GOOS != "linux" {
		return abiMacro + "1", nil // only libstdc++ looks at it
	}
	lib, err := elf.Open(filepath.Join(dir, "lib", "libc10.so"))
	if err != nil {
		return "", fmt.Errorf("reading libc10.so: %w", err)
	}
	defer lib.Close()
	symbols, err := lib.DynamicSymbols()
	if err != nil {
		return "", fmt.Errorf("reading libc10.so: %w", err)
	}
	if slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
		return strings.HasPrefix(s.Name, "_ZN3c10") && strings.Contains(s.Name, "__cxx11")
	}) {
		return abiMacro + "1", nil
	}
	return abiMacro + "0", nil
}
