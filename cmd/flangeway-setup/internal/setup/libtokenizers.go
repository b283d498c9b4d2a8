package setup

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// tokenizersModule must be the version in go.mod, or the Go binding refuses the archive.
const tokenizersModule = "github.com/daulet/tokenizers@v1.24.0"

const tokenizersArchive = "libtokenizers.a"

var (
	//go:embed pins/Cargo.toml
	cargoManifest string
	//go:embed pins/Cargo.lock
	cargoLock string
)

func libtokenizersRecipe(c cache) recipe {
	return recipe{
		name:  "libtokenizers",
		pins:  tokenizersModule + cargoManifest + cargoLock,
		cost:  "a Rust build of about two minutes",
		needs: []tool{cargo},
		build: func(dir, work string) error {
			source, err := tokenizersSource(c)
			if err != nil {
				return err
			}
			if err := writeFiles(work, 0o644, map[string]string{
				"Cargo.toml": cargoManifest,
				"Cargo.lock": cargoLock,
				"src/lib.rs": source,
			}); err != nil {
				return err
			}
			target := filepath.Join(work, "target")
			if err := c.run(cargo, "build", "--release", "--locked",
				"--manifest-path", filepath.Join(work, "Cargo.toml"), "--target-dir", target); err != nil {
				return err
			}
			return os.Rename(filepath.Join(target, "release", tokenizersArchive), filepath.Join(dir, tokenizersArchive))
		},
	}
}

// tokenizersSource returns the Rust half of the Go module, which the go
// command checks against go.sum.
func tokenizersSource(c cache) (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", tokenizersModule)
	cmd.Stderr = c.log
	out, err := cmd.Output()
	var module struct{ Dir, Error string }
	if jsonErr := json.Unmarshal(out, &module); err == nil {
		err = jsonErr
	}
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w\n%s", tokenizersModule, err, module.Error)
	}
	source, err := os.ReadFile(filepath.Join(module.Dir, "src", "lib.rs"))
	return string(source), err
}

// archiveFolder accepts the archive or its folder, and returns the folder.
func archiveFolder(path string) (string, error) {
	if filepath.Base(path) == tokenizersArchive {
		path = filepath.Dir(path)
	}
	if _, err := os.Stat(filepath.Join(path, tokenizersArchive)); err != nil {
		return "", fmt.Errorf("want %s or its folder: %w", tokenizersArchive, err)
	}
	return path, nil
}
