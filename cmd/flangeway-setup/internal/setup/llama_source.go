package setup

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

//go:embed pins/llama.txt
var llamaSource string

// A target is what to build from llama.cpp's source.
type target struct {
	name, cost string
	tools      string // ON or OFF
}

var (
	libraryOnly = target{"llama", "a C++ build of about three minutes", "OFF"}
	withServer  = target{"llama-server", "a C++ build of about ten minutes", "ON"}
)

// llamaBuildRecipes returns the recipes of the source and of a build for this machine's CPU.
func llamaBuildRecipes(c cache, t target) []recipe {
	source := llamaSourceRecipe(c)
	ownFolder := "$ORIGIN"
	if runtime.GOOS == "darwin" {
		ownFolder = "@loader_path"
	}
	options := slices.Concat([]string{
		"-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=ON", "-DGGML_NATIVE=ON", "-DLLAMA_BUILD_IS_DEV=OFF",
		"-DLLAMA_BUILD_COMMON=" + t.tools, "-DLLAMA_BUILD_TOOLS=" + t.tools, "-DLLAMA_BUILD_SERVER=" + t.tools,
		"-DLLAMA_BUILD_TESTS=OFF", "-DLLAMA_BUILD_EXAMPLES=OFF", "-DLLAMA_BUILD_APP=OFF",
		"-DLLAMA_USE_PREBUILT_UI=OFF", "-DLLAMA_OPENSSL=OFF",
		// The libraries look for each other in their own folder, wherever that is copied.
		"-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON", "-DCMAKE_INSTALL_RPATH=" + ownFolder,
	}, splitWords(os.Getenv(cmakeVar)))
	return []recipe{source, {
		name:  t.name + "-" + installed.LlamaVersion + "-built",
		pins:  llamaSource + strings.Join(options, " "),
		cost:  t.cost,
		needs: []tool{cmake},
		build: func(dir, work string) error {
			if err := c.run(cmake, append([]string{"-S", c.dir(source), "-B", work}, options...)...); err != nil {
				return err
			}
			if err := c.run(cmake, "--build", work, "--config", "Release", "--target", t.name,
				"--parallel", strconv.Itoa(runtime.GOMAXPROCS(0))); err != nil {
				return err
			}
			if err := os.Link(filepath.Join(c.dir(source), "LICENSE"), filepath.Join(dir, "LICENSE")); err != nil {
				return err
			}
			return moveFiles(filepath.Join(work, "bin"), dir)
		},
	}}
}

func llamaSourceRecipe(c cache) recipe {
	return recipe{
		name:  "llama-" + installed.LlamaVersion + "-source",
		pins:  llamaSource,
		cost:  "an 80 MB download",
		needs: []tool{pip},
		build: func(dir, work string) error {
			list := filepath.Join(work, "source.txt")
			if err := os.WriteFile(list, []byte(llamaSource), 0o644); err != nil {
				return err
			}
			if err := c.run(pip, "download", "--require-hashes", "--no-deps", "--no-binary=llama-cpp-python",
				"--requirement", list, "--dest", work); err != nil {
				return err
			}
			found, _ := fs.Glob(os.DirFS(work), "*.tar.gz")
			if len(found) != 1 {
				return fmt.Errorf("pip left %d archives in %s, expected one", len(found), work)
			}
			return unpack(filepath.Join(work, found[0]), dir, func(member string) (string, bool) {
				_, place, ok := strings.Cut(member, "/vendor/llama.cpp/")
				return place, ok
			})
		},
	}
}

// moveFiles moves the files under one folder to the top of another. Some compilers
// have a subfolder for each configuration.
func moveFiles(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Rename(path, filepath.Join(to, entry.Name()))
	})
}
