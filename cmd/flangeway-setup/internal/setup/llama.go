package setup

import (
	"fmt"
	"io"
	"regexp"
	"runtime"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

// Llama installs a build of llama.cpp, makes it the one that programs load, and returns its
// folder. The build is "cpu", "vulkan" or "cuda" for a published one, or "source".
func Llama(build string, progress io.Writer) (string, error) {
	c, err := openCache(progress)
	if err != nil {
		return "", err
	}
	var recipes []recipe
	switch build {
	case "source":
		recipes = llamaBuildRecipes(c, libraryOnly)
	case "cpu", "vulkan", "cuda":
		r, err := pinnedRelease.recipe(c, runtime.GOOS+"/"+runtime.GOARCH, build)
		if err != nil {
			return "", err
		}
		recipes = []recipe{r}
	default:
		return "", fmt.Errorf("%q is no build of llama.cpp; want cpu, vulkan, cuda or source", build)
	}
	if err := c.install(nil, recipes...); err != nil {
		return "", err
	}
	dir := c.dir(recipes[len(recipes)-1])
	return dir, installed.UseLlama(dir)
}

// BuildLlama builds llama.cpp for tests, or with its server for benchmarks. Programs go on loading
// the build that they did.
func BuildLlama(server bool, progress io.Writer) (source, built string, err error) {
	c, err := openCache(progress)
	if err != nil {
		return "", "", err
	}
	recipes := llamaBuildRecipes(c, libraryOnly)
	if server {
		recipes = llamaBuildRecipes(c, withServer)
	}
	return c.dir(recipes[0]), c.dir(recipes[1]), c.install(nil, recipes...)
}

// llamaFiles matches the names of what a program needs at run time, on any system.
var llamaFiles = regexp.MustCompile(`\.(so(\.\d+)*|dylib|dll|metal|metallib)$|^LICENSE`)
