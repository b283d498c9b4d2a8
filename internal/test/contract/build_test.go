package contract

import (
	"bytes"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Build is the module, compiled with some tags.
type Build struct {
	types.Importer

	// Public are the import paths of the packages that another module may import.
	Public []string
}

// loadBuild compiles the module at root. The importer knows its public packages, the
// others that are named, and all that those import.
func loadBuild(root, tags string, others ...string) (*Build, error) {
	if err := touch(root); err != nil {
		return nil, err
	}
	libraries, err := list(root, "-e", "-tags", tags, "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	b := new(Build)
	for _, path := range libraries {
		if !strings.Contains(path+"/", "/internal/") {
			b.Public = append(b.Public, path)
		}
	}
	args := []string{"-export", "-deps", "-tags", tags, "-f", "{{.ImportPath}} {{.Export}}"}
	lines, err := list(root, append(append(args, b.Public...), others...)...)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, line := range lines {
		path, file, _ := strings.Cut(line, " ")
		files[path] = file
	}
	b.Importer = importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		if files[path] == "" {
			return nil, fmt.Errorf("%s was not loaded", path)
		}
		return os.Open(files[path])
	})
	return b, nil
}

// touch reads every folder, because go test keeps a result until something changes
// that the test itself has read, and it does not see what go list reads.
func touch(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

func list(root string, args ...string) (lines []string, err error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = root, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &stderr)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), nil
}
