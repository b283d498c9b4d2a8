package main

import (
	"archive/zip"
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"io"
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

// libtorchVersion is the release whose C++ API gotch is generated from.
const libtorchVersion = "2.1"

// apiInclude is libtorch's second folder of headers.
const apiInclude = "include/torch/csrc/api/include"

func libtorchRecipe(c cache) recipe {
	return recipe{
		name:  "libtorch",
		pins:  libtorchWheels,
		cost:  "a 685 MB download",
		needs: []tool{pip},
		build: func(dir, work string) error {
			if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
				return fmt.Errorf("the pinned build is for linux/amd64, not %s/%s; set %s to a libtorch %s",
					runtime.GOOS, runtime.GOARCH, libtorchVar, libtorchVersion)
			}
			list := filepath.Join(work, "wheels.txt")
			if err := os.WriteFile(list, []byte(libtorchWheels), 0o644); err != nil {
				return err
			}
			// The wheels are only unpacked, so the user's Python does not matter.
			// pip keeps a wheel that is already in work if its hash is right.
			if err := c.run(pip, "download", "--require-hashes", "--no-deps", "--only-binary=:all:",
				"--python-version=3.11", "--platform=manylinux1_x86_64",
				"--requirement", list, "--dest", work); err != nil {
				return err
			}
			return unpackWheels(work, dir)
		},
	}
}

func unpackWheels(from, dir string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".whl" {
			continue
		}
		if err := unpackWheel(filepath.Join(from, e.Name()), dir); err != nil {
			return fmt.Errorf("unpacking %s: %w", e.Name(), err)
		}
	}
	return nil
}

func unpackWheel(wheel, dir string) error {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, member := range archive.File {
		place, ok := placeOf(member.Name)
		if !ok {
			continue
		}
		r, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(writeFrom(r, filepath.Join(dir, place)), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

var cpuLibrary = regexp.MustCompile(`^(libtorch_cpu\.so|libc10\.so|libgomp.*|libcudart\.so\.12|libcupti\.so\.12)$`)

// placeOf says where a wheel's member belongs in a libtorch for the CPU, if it does.
func placeOf(member string) (place string, ok bool) {
	folder, file := path.Split(member)
	switch {
	case file == "" || !filepath.IsLocal(member) || path.Clean(member) != member:
		return "", false
	case strings.HasPrefix(folder, "torch/include/"):
		return strings.TrimPrefix(member, "torch/"), true
	case cpuLibrary.MatchString(file):
		return path.Join("lib", file), true
	}
	return "", false
}

func writeFrom(r io.Reader, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, r)
	return errors.Join(err, f.Close())
}

var versionMacro = regexp.MustCompile(`#define TORCH_VERSION_MAJOR (\d+)[^#]*#define TORCH_VERSION_MINOR (\d+)`)

// checkLibtorch turns what would be pages of C++ errors into one line.
func checkLibtorch(dir string) error {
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
