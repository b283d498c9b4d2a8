package gosource

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A layout finds the folder of an import path as the go tool does, among the files
// that are already on the disk.
type layout struct {
	standard string // the standard library's folder, if there is one
	main     tree   // zero outside a module
	trees    []tree // in order of precedence
}

// A tree is a folder with the packages of a module, or a vendor folder.
type tree struct {
	module string // empty for a vendor folder
	dir    string
}

// newLayout reads the go.mod and go.work that govern an absolute folder.
func newLayout(dir string) (*layout, error) {
	l := &layout{standard: standardLibrary()}
	root := enclosing(dir, "go.mod")
	if root == "" {
		return l, nil
	}
	var m modules
	if err := m.readWorkspace(root); err != nil {
		return nil, err
	}
	main, err := m.readModule(root)
	if err != nil {
		return nil, err
	}
	vendor := tree{dir: filepath.Join(cmp.Or(m.workspace, root), "vendor")}
	l.main, l.trees = main, slices.Concat(m.own, []tree{vendor}, m.dependencies())
	return l, nil
}

// importPath returns the path of the package in an absolute folder, or "".
func (l *layout) importPath(dir string) string {
	rest, err := filepath.Rel(l.main.dir, dir)
	if err != nil {
		return ""
	}
	return path.Join(l.main.module, filepath.ToSlash(rest))
}

func (l *layout) find(importPath string) (dir string, isStandard bool, err error) {
	if err := module.CheckImportPath(importPath); err != nil {
		return "", false, err
	}
	if dir := filepath.Join(l.standard, importPath); l.standard != "" && hasGoFiles(dir) {
		return dir, true, nil
	}
	for _, t := range l.trees {
		if dir, ok := t.find(importPath); ok {
			return dir, false, nil
		}
	}
	first, _, _ := strings.Cut(importPath, "/")
	switch {
	case importPath == "C":
		return "", false, errors.New("only cgo knows the names of C")
	case l.standard == "" && !strings.Contains(first, "."):
		return "", false, errors.New("the source of the standard library was not found; set GOROOT")
	case l.main.dir == "":
		return "", false, fmt.Errorf("there is no go.mod to say where package %s is", importPath)
	}
	return "", false, fmt.Errorf("package %s is not in the module, and is not vendored, replaced by a folder or downloaded", importPath)
}

func (t tree) find(importPath string) (dir string, ok bool) {
	if t.module == "" {
		dir = filepath.Join(t.dir, importPath)
		return dir, hasGoFiles(dir)
	}
	rest, ok := strings.CutPrefix(importPath+"/", t.module+"/")
	dir = filepath.Join(t.dir, rest)
	isNested := len(enclosing(dir, "go.mod")) > len(t.dir)
	return dir, ok && !isNested && hasGoFiles(dir)
}

// modules gathers what go.work and go.mod files say.
type modules struct {
	workspace string // the folder of go.work
	own       []tree
	required  []module.Version
	replaced  []*modfile.Replace // in order of precedence, with absolute folders
}

// readWorkspace reads the go.work that uses the module in root, if there is one.
func (m *modules) readWorkspace(root string) error {
	name := os.Getenv("GOWORK")
	if dir := enclosing(root, "go.work"); name == "" && dir != "" {
		name = filepath.Join(dir, "go.work")
	}
	if name == "" || name == "off" {
		return nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(name, data, nil)
	if err != nil {
		return err
	}
	dir := filepath.Dir(name)
	if !slices.ContainsFunc(work.Use, func(u *modfile.Use) bool { return absolute(dir, u.Path) == root }) {
		return nil
	}
	m.workspace = dir
	m.replace(dir, work.Replace)
	for _, use := range work.Use {
		if other := absolute(dir, use.Path); other != root {
			if _, err := m.readModule(other); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *modules) readModule(dir string) (tree, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return tree{}, err
	}
	mod, err := modfile.Parse(name, data, nil)
	if err != nil {
		return tree{}, err
	}
	if mod.Module == nil {
		return tree{}, fmt.Errorf("%s names no module", name)
	}
	for _, r := range mod.Require {
		m.required = append(m.required, r.Mod)
	}
	m.replace(dir, mod.Replace)
	t := tree{mod.Module.Mod.Path, dir}
	m.own = append(m.own, t)
	return t, nil
}

// replace notes the directives of a file in dir, those for one version first.
func (m *modules) replace(dir string, directives []*modfile.Replace) {
	slices.SortStableFunc(directives, func(a, b *modfile.Replace) int { return strings.Compare(b.Old.Version, a.Old.Version) })
	for _, r := range directives {
		if r.New.Version == "" {
			r.New.Path = absolute(dir, r.New.Path)
		}
		if r.Old.Version == "" {
			m.required = append(m.required, r.Old) // go mod tidy would add it
		}
	}
	m.replaced = append(m.replaced, directives...)
}

// dependencies returns the trees of the required modules, each at its highest version.
func (m *modules) dependencies() (trees []tree) {
	module.Sort(m.required)
	slices.Reverse(m.required)
	for _, v := range slices.CompactFunc(m.required, func(a, b module.Version) bool { return a.Path == b.Path }) {
		if dir, ok := m.folder(v); ok {
			trees = append(trees, tree{v.Path, dir})
		}
	}
	return trees
}

func (m *modules) folder(v module.Version) (dir string, ok bool) {
	for _, r := range m.replaced {
		if r.Old == v || r.Old == (module.Version{Path: v.Path}) {
			v = r.New
			break
		}
	}
	if v.Version == "" {
		return v.Path, true
	}
	escapedPath, errPath := module.EscapePath(v.Path)
	escapedVersion, errVersion := module.EscapeVersion(v.Version)
	gopath, _, _ := strings.Cut(build.Default.GOPATH, string(filepath.ListSeparator))
	cache := cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod"))
	return filepath.Join(cache, escapedPath+"@"+escapedVersion), errPath == nil && errVersion == nil
}

// standardLibrary looks in GOROOT, which go generate sets, then in the Go that
// built this program, then around the go on the PATH.
func standardLibrary() string {
	roots := []string{os.Getenv("GOROOT"), build.Default.GOROOT}
	if tool, err := exec.LookPath("go"); err == nil {
		if tool, err = filepath.EvalSymlinks(tool); err == nil {
			roots = append(roots, filepath.Dir(filepath.Dir(tool)))
		}
	}
	for _, root := range roots {
		if root != "" && hasGoFiles(filepath.Join(root, "src", "time")) {
			return filepath.Join(root, "src")
		}
	}
	return ""
}

// enclosing returns the nearest folder from dir upwards that holds a file, or "".
func enclosing(dir, name string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func hasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() && filepath.Ext(e.Name()) == ".go" })
}
