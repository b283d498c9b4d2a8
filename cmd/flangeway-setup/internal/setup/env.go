package setup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Env installs the native libraries that the user has not supplied, and
// returns the shell commands that point cgo at them.
func Env(progress io.Writer) (string, error) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		return "", fmt.Errorf("libtorch cannot be set up on %s; the argument llama sets up the runtime for GGUF files", runtime.GOOS)
	}
	c, err := openCache(progress)
	if err != nil {
		return "", err
	}
	cuda, err := wantsCUDA()
	if err != nil {
		return "", err
	}
	gotch := gotchRecipe()
	recipes := []recipe{gotch}

	tokenizers, err := suppliedFolder(libtokenizersVar, archiveFolder)
	if err != nil {
		return "", err
	}
	if tokenizers == "" {
		r := libtokenizersRecipe(c)
		recipes, tokenizers = append(recipes, r), c.dir(r)
	}
	torch, err := suppliedFolder(libtorchVar, func(dir string) (string, error) { return dir, checkLibtorch(dir, cuda) })
	if err != nil {
		return "", err
	}
	if torch == "" {
		r := libtorchRecipe(c, cpuEdition)
		if cuda {
			r = libtorchRecipe(c, cudaEdition)
		}
		recipes, torch = append(recipes, r), c.dir(r)
	}

	cxx := compiler()
	if err := c.install([]tool{cxx}, recipes...); err != nil {
		return "", err
	}
	abi, err := abiFlag(torch)
	if err != nil {
		return "", fmt.Errorf("libtorch in %s: %w", torch, err)
	}
	command, _ := cxx.find()
	variables := []variable{
		{"CGO_ENABLED", []string{"1"}},
		{"CXX", []string{filepath.Join(c.dir(gotch), launcherName)}},
		{compilerVar, command},
		withInherited("CGO_CXXFLAGS", "-I"+filepath.Join(torch, "include"), "-I"+filepath.Join(torch, apiInclude), abi),
		withInherited("CGO_LDFLAGS", linkFlags(tokenizers, filepath.Join(torch, "lib"), c.dir(gotch), cuda)...),
	}
	if cuda {
		// Later runs in the same shell then give the same flags.
		variables = append(variables, variable{cudaVar, []string{"1"}})
	}
	return exports(variables)
}

func wantsCUDA() (bool, error) {
	value := os.Getenv(cudaVar)
	if value != "" && value != "0" && value != "1" {
		return false, fmt.Errorf("%s=%s: want 0 or 1", cudaVar, value)
	}
	return value == "1", nil
}

// cudaLibrary adds the GPU to libtorch by being loaded: a program calls nothing in it.
const cudaLibrary = "libtorch_cuda.so"

// linkFlags takes the folders of libtokenizers, of libtorch, and of gotch's stand-ins.
func linkFlags(tokenizers, torch, standIns string, cuda bool) []string {
	if !cuda {
		return []string{"-L" + tokenizers, "-L" + torch, "-Wl,-rpath," + torch, "-L" + standIns}
	}
	// The stand-ins come first, because one of the real libraries that gotch names
	// would keep a program from starting on a machine without a driver.
	return []string{
		"-L" + tokenizers, "-L" + standIns, "-L" + torch, "-Wl,-rpath," + torch,
		"-Wl,--push-state,--no-as-needed," + filepath.Join(torch, cudaLibrary) + ",--pop-state",
	}
}

// suppliedFolder returns the folder that resolve makes of the path in an
// environment variable, or "" if the variable is not set.
func suppliedFolder(name string, resolve func(path string) (string, error)) (string, error) {
	value := os.Getenv(name)
	if value == "" {
		return "", nil
	}
	dir, err := resolve(value)
	if err != nil {
		return "", fmt.Errorf("%s=%s: %w", name, value, err)
	}
	return filepath.Abs(dir)
}

// compiler returns the user's C++ compiler, also where an earlier run has put
// the launcher in its place.
func compiler() tool {
	t := tool{
		name:     "a C++ compiler",
		purpose:  "builds gotch; install g++ or clang++, or set CXX",
		commands: [][]string{{"g++"}, {"clang++"}, {"c++"}},
	}
	chosen := splitWords(os.Getenv("CXX"))
	if len(chosen) > 0 && filepath.Base(chosen[0]) == launcherName {
		chosen = splitWords(os.Getenv(compilerVar))
	}
	if len(chosen) > 0 {
		t.commands = [][]string{chosen}
	}
	return t
}

// A variable is an environment variable that the go command splits into words.
type variable struct {
	name  string
	words []string
}

// withInherited puts ours before the flags that the user already has. Doing so
// twice changes nothing, which matters because any change recompiles gotch.
func withInherited(name string, ours ...string) variable {
	theirs := slices.DeleteFunc(splitWords(os.Getenv(name)), func(flag string) bool {
		return slices.Contains(ours, flag) || strings.HasPrefix(flag, abiMacro)
	})
	return variable{name, append(ours, theirs...)}
}

func exports(variables []variable) (string, error) {
	var lines []string
	for _, v := range variables {
		value, err := joinWords(v.words)
		if err != nil {
			return "", fmt.Errorf("%s: %w", v.name, err)
		}
		lines = append(lines, fmt.Sprintf("export %s='%s'", v.name, strings.ReplaceAll(value, "'", `'\''`)))
	}
	return strings.Join(lines, "\n"), nil
}

// The go command's words are bare or wholly quoted, and have no escapes.
var goWord = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

func splitWords(value string) []string {
	var words []string
	for _, m := range goWord.FindAllStringSubmatch(value, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	return words
}

func joinWords(words []string) (string, error) {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\n"):
		case !strings.Contains(word, `"`):
			quoted[i] = `"` + word + `"`
		case !strings.Contains(word, `'`):
			quoted[i] = `'` + word + `'`
		default:
			return "", errors.New("the go command cannot read a word with a space and both kinds of quote: " + word)
		}
	}
	return strings.Join(quoted, " "), nil
}
