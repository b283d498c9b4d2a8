//go:build linux

package setup

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

// bareMachine leaves the process with no tools, no settings and an empty cache.
func bareMachine(t *testing.T) (cache string) {
	for _, name := range []string{"CXX", "CGO_CXXFLAGS", "CGO_LDFLAGS", compilerVar, cudaVar, libtorchVar, libtokenizersVar} {
		t.Setenv(name, "")
	}
	t.Setenv("PATH", t.TempDir())
	cache = filepath.Join(t.TempDir(), "it's my $cache")
	t.Setenv(installed.CacheVar, cache)
	return cache
}

func TestMissingToolsAreAllNamedFirst(t *testing.T) {
	cache := bareMachine(t)
	_, err := Env(io.Discard)
	for _, name := range []string{"a C++ compiler:", "cargo:", "pip:"} {
		assert.ErrorContains(t, err, name)
	}
	assert.NoDirExists(t, cache)
}

func TestSuppliedLibrariesAreChecked(t *testing.T) {
	newer := t.TempDir()
	require.NoError(t, writeFiles(newer, 0o644, map[string]string{
		apiInclude + "/torch/version.h": "#define TORCH_VERSION_MAJOR 2\n\n/// Minor.\n#define TORCH_VERSION_MINOR 10\n",
	}))
	for _, c := range []struct{ name, value, want string }{
		{libtorchVar, t.TempDir(), "want the folder that holds libtorch's include and lib"},
		{libtorchVar, newer, "this is libtorch 2.10, and gotch needs 2.1"},
		{libtokenizersVar, t.TempDir(), "want libtokenizers.a or its folder"},
	} {
		bareMachine(t)
		t.Setenv(c.name, c.value)
		_, err := Env(io.Discard)
		assert.ErrorContains(t, err, c.name)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestExportsSurviveTheShellAndGo(t *testing.T) {
	words := []string{"-L/plain", "-L/it's a $HOME `id`", `-DA="b c"`, `-I/back\slash`}
	script, err := exports([]variable{{"FLAGS", words}})
	require.NoError(t, err)
	value, err := exec.Command("sh", "-c", script+`; printf %s "$FLAGS"`).Output()
	require.NoError(t, err)
	assert.Equal(t, words, splitWords(string(value)))

	_, err = exports([]variable{{"FLAGS", []string{`' "`}}})
	assert.ErrorContains(t, err, "both kinds of quote")
}

func TestVariablesCanBeAppliedTwice(t *testing.T) {
	t.Setenv("FLAGS", "-Dmine "+abiMacro+"1")
	once := withInherited("FLAGS", "-Iours", abiMacro+"0")
	assert.Equal(t, []string{"-Iours", abiMacro + "0", "-Dmine"}, once.words)
	t.Setenv("FLAGS", strings.Join(once.words, " "))
	assert.Equal(t, once, withInherited("FLAGS", "-Iours", abiMacro+"0"))

	t.Setenv("CXX", `"/some cache/`+launcherName+`"`)
	t.Setenv(compilerVar, "ccache clang++")
	assert.Equal(t, [][]string{{"ccache", "clang++"}}, compiler().commands)
}

func TestLauncherChangesOnlyGotchsFlags(t *testing.T) {
	c, r := cache{t.TempDir(), io.Discard}, gotchRecipe()
	require.NoError(t, c.install(nil, r))
	t.Setenv(compilerVar, "echo")
	launch := func(file string) string {
		out, err := exec.Command(filepath.Join(c.dir(r), launcherName), "-O3", file).Output()
		require.NoError(t, err)
		return string(out)
	}
	assert.Equal(t, "-O3 mine.cpp\n", launch("mine.cpp"))
	assert.Regexp(t, "^-O3 torch_api.cpp .*-O0", launch("torch_api.cpp"))
}

func TestWheelsGiveOnlyWhatTheCPUNeeds(t *testing.T) {
	for member, want := range map[string]string{
		"torch/include/ATen/ATen.h":               "include/ATen/ATen.h",
		"torch/lib/libtorch_cpu.so":               "lib/libtorch_cpu.so",
		"torch/lib/libgomp-a34b3233.so.1":         "lib/libgomp-a34b3233.so.1",
		"nvidia/cuda_runtime/lib/libcudart.so.12": "lib/libcudart.so.12",
		"torch/lib/libtorch_cuda.so":              "",
		"torch/include/ATen/":                     "",
		"torch/include/../../outside":             "",
	} {
		place, ok := cpuEdition.placeOf(member)
		assert.Equal(t, want, place, member)
		assert.Equal(t, want != "", ok, member)
	}
}

func TestTheCUDAEditionKeepsItsLibraries(t *testing.T) {
	for member, want := range map[string]string{
		"torch/lib/libtorch_cpu.so":                       "lib/libtorch_cpu.so",
		"torch/lib/libtorch_cuda.so":                      "lib/libtorch_cuda.so",
		"nvidia/cublas/lib/libcublasLt.so.12":             "lib/libcublasLt.so.12",
		"nvidia/cuda_nvrtc/lib/libnvrtc-builtins.so.12.1": "lib/libnvrtc-builtins.so.12.1",
		"nvidia/cublas/include/cublas.h":                  "",
		"torch/lib/libtorch_python.so":                    "",
	} {
		place, _ := cudaEdition.placeOf(member)
		assert.Equal(t, want, place, member)
	}
	c := cache{t.TempDir(), io.Discard}
	assert.NotEqual(t, c.dir(libtorchRecipe(c, cpuEdition)), c.dir(libtorchRecipe(c, cudaEdition)))
}

func TestCUDANeedsALibtorchThatHasIt(t *testing.T) {
	bareMachine(t)
	t.Setenv(cudaVar, "yes")
	_, err := Env(io.Discard)
	assert.EqualError(t, err, "FLANGEWAY_CUDA=yes: want 0 or 1")

	supplied := t.TempDir()
	require.NoError(t, writeFiles(supplied, 0o644, map[string]string{
		apiInclude + "/torch/version.h": "#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR 1\n",
	}))
	t.Setenv(cudaVar, "1")
	t.Setenv(libtorchVar, supplied)
	_, err = Env(io.Discard)
	assert.ErrorContains(t, err, "has no lib/libtorch_cuda.so")
}

func TestTokenizersPinIsTheOneInGoMod(t *testing.T) {
	goMod, err := os.ReadFile("../../../../go.mod")
	require.NoError(t, err)
	assert.Contains(t, string(goMod), strings.Replace(tokenizersModule, "@", " ", 1))
}
