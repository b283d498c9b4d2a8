package setup

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Venv installs a list of pinned Python packages in a virtual
// environment of their own, and returns the path of its interpreter.
func Venv(requirements string, progress io.Writer) (string, error) {
	c, err := openCache(progress)
	if err != nil {
		return "", err
	}
	pins, err := os.ReadFile(requirements)
	if err != nil {
		return "", err
	}
	interpreter := func(dir string) string { return filepath.Join(dir, "bin", "python") }
	r := recipe{
		name:  "venv-" + strings.TrimSuffix(filepath.Base(requirements), ".txt"),
		pins:  string(pins),
		cost:  "the Python packages of " + requirements,
		needs: []tool{python, pip},
		build: func(dir, _ string) error {
			// The user's pip does the installing, since Debian's Python cannot
			// give a new environment its own without one more package.
			if err := c.run(python, "-m", "venv", "--without-pip", dir); err != nil {
				return err
			}
			return c.run(pip, "--python", interpreter(dir), "install", "--no-compile", "--requirement", requirements)
		},
	}
	return interpreter(c.dir(r)), c.install(nil, r)
}
