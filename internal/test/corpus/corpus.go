// Package corpus reads the two public corpora that the library is measured on:
// MaskBench, from guidance-ai/jsonschemabench, and the JSON Schema Test Suite,
// from json-schema-org/JSON-Schema-Test-Suite. Neither is part of this project.
//
// Both are looked for in one data folder. It may hold the archives
// maskbench.tar.gz and schema-test-suite.tar.gz, or clones of the two
// repositories under their own names, or be one of those clones.
package corpus

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Case is a schema with labelled instances.
type Case struct {
	Name      string
	Schema    string
	Instances []Instance
}

// An Instance is a JSON text in the [Spaced] layout.
type Instance struct {
	Description string
	Text        string
	Valid       bool
}

// Sample picks n cases by seed, and keeps their order. Whether a case is picked
// depends on its name alone, so a sample holds every smaller one. If n is not
// positive, it picks them all.
func Sample(cases []Case, n int, seed uint64) []Case {
	if n <= 0 || n >= len(cases) {
		return cases
	}
	lots := make(map[string]string, len(cases))
	for _, c := range cases {
		lot := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, c.Name))
		lots[c.Name] = string(lot[:])
	}
	last := slices.Sorted(maps.Values(lots))[n-1]
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return lots[c.Name] > last })
}

// Digest identifies cases by their content, whatever layout they were read from.
func Digest(cases []Case) string {
	h := sha256.New()
	for _, c := range cases {
		fmt.Fprintf(h, "%s\n%s\n", c.Name, c.Schema)
		for _, instance := range c.Instances {
			fmt.Fprintf(h, "%t %s\n", instance.Valid, instance.Text)
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// files holds JSON files by their slash-separated paths.
type files map[string][]byte

func (f files) paths() []string { return slices.Sorted(maps.Keys(f)) }

// readFirst reads the JSON files of the first place under dir that exists. A
// place is an archive, or a folder that counts only if it holds marker.
func readFirst(dir, marker string, places ...string) (files, error) {
	for _, place := range places {
		path := filepath.Join(dir, place)
		if strings.HasSuffix(place, ".tar.gz") && exists(path) {
			return readArchive(path)
		} else if exists(filepath.Join(path, marker)) {
			return readFolder(os.DirFS(path))
		}
	}
	return nil, fmt.Errorf("%s has none of %s: %w", cmp.Or(dir, "."), strings.Join(places, ", "), fs.ErrNotExist)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readFolder(folder fs.FS) (files, error) {
	found := files{}
	return found, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".json") {
			found[path], err = fs.ReadFile(folder, path)
		}
		return err
	})
}

// readArchive drops the name of the archive's top folder from the paths.
func readArchive(path string) (files, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	found, archive := files{}, tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if err == io.EOF {
			return found, nil
		}
		if err == nil && strings.HasSuffix(header.Name, ".json") {
			_, name, _ := strings.Cut(header.Name, "/")
			found[name], err = io.ReadAll(archive)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
}
