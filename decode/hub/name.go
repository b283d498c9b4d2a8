package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	repoPattern   = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// isFolder reports whether name is a folder on this machine. It is an error if
// name is there but cannot serve as one.
func isFolder(name string) (bool, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return false, err
	case err != nil:
		return false, nil
	case !info.IsDir():
		return false, fmt.Errorf("this is a file; name the folder that holds %s and the weights", configFile)
	}
	return true, nil
}

// parseName splits a hub name. What cannot be one is taken for a mistyped path,
// and never reaches the network.
func parseName(name string) (repo, revision string, err error) {
	repo, revision, pinned := strings.Cut(name, "@")
	// The cache spells a slash as "--", so that would give two models one folder.
	if !repoPattern.MatchString(repo) || strings.Contains(repo, "--") || strings.Contains(repo, "..") {
		return "", "", fmt.Errorf("%w: no such folder, and not a hub name like org/name or org/name@revision", ErrNotFound)
	}
	if !pinned {
		return repo, "main", nil
	}
	if !staysInside(revision) {
		return "", "", fmt.Errorf("revision %q is not a branch, a tag or a commit", revision)
	}
	return repo, revision, nil
}

// staysInside reports whether a slash-separated name, joined to a folder, names
// something inside that folder on every platform.
func staysInside(name string) bool {
	return name != "." && fs.ValidPath(name) && filepath.IsLocal(name) && !strings.ContainsAny(name, "\\:\x00")
}
