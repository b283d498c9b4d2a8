// Package modelname knows how GGUF models are named: by their quantisation, and in numbered parts.
package modelname

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const extension = ".gguf"

// IsFile reports whether a name ends as a GGUF file's does.
func IsFile(name string) bool { return strings.HasSuffix(strings.ToLower(name), extension) }

// IsGGUF reports whether a model's name is that of a GGUF model, here or on the hub.
func IsGGUF(name string) bool {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		repo, _, _ := strings.Cut(name, "@")
		return strings.Contains(name[len(filepath.VolumeName(name)):], ":") || strings.HasSuffix(strings.ToLower(repo), "gguf")
	case info.IsDir():
		// A conversion often lies beside the weights that it was made from.
		weights, _ := fs.Glob(os.DirFS(name), "*.safetensors*")
		return weights == nil && ModelsIn(os.DirFS(name)) != nil
	}
	// Some programs keep a model under its checksum, with no ending.
	return IsFile(name) || filepath.Ext(name) == ""
}

var partSuffix = regexp.MustCompile(`-\d{5}-of-(\d{5})\.gguf$`)

// Parts returns the files of the model that one file belongs to, in order.
func Parts(name string) []string {
	m := partSuffix.FindStringSubmatch(name)
	if m == nil {
		return []string{name}
	}
	count, _ := strconv.Atoi(m[1])
	parts := make([]string, max(count, 1))
	for i := range parts {
		parts[i] = fmt.Sprintf("%s-%05d-of-%s%s", strings.TrimSuffix(name, m[0]), i+1, m[1], extension)
	}
	return parts
}

// Models returns the first file of each language model among some files.
func Models(files []string) (models []string) {
	for _, file := range files {
		// An image encoder and an importance matrix have the format too.
		base := strings.ToLower(path.Base(file))
		if IsFile(file) && !strings.Contains(base, "mmproj") && !strings.HasSuffix(base, "imatrix"+extension) {
			models = append(models, Parts(file)[0])
		}
	}
	slices.Sort(models)
	return slices.Compact(models)
}

// ModelsIn is [Models] for the files in a folder and its own subfolders, where split ones are kept.
func ModelsIn(folder fs.FS) []string {
	top, _ := fs.Glob(folder, "*")
	below, _ := fs.Glob(folder, "*/*")
	return Models(append(top, below...))
}

// Matching returns the models that a file's name or a quantisation such as "Q4_K_M" stands for.
func Matching(models []string, wanted string) []string {
	if IsFile(wanted) {
		first := Parts(wanted)[0]
		if slices.Contains(models, first) {
			return []string{first}
		}
		return slices.DeleteFunc(slices.Clone(models), func(m string) bool { return path.Base(m) != first })
	}
	// No underscore may follow, or Q4_K would match Q4_K_M.
	word := regexp.MustCompile(`(?i)(^|[-./_])` + regexp.QuoteMeta(wanted) + `[-./]`)
	return slices.DeleteFunc(slices.Clone(models), func(m string) bool { return !word.MatchString(m) })
}
