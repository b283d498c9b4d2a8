package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/corpus"
	"github.com/flangeway/flangeway/internal/fixture"
)

// A workload is what the engines replay.
type workload struct {
	vocabulary *constraint.Vocabulary
	cases      []corpus.Case
	tokens     map[string][]int64 // by the text of an instance
}

func loadWorkload(dir string) (*workload, error) {
	cases, err := corpus.MaskBench(dir, regexp.MustCompile(""))
	if err != nil {
		return nil, err
	}
	vocabulary, err := fixture.Llama3()
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, c := range cases {
		for _, instance := range c.Instances {
			texts = append(texts, instance.Text)
		}
	}
	lists, err := cached("maskbench-llama3-"+corpus.Digest(cases), func() ([]byte, error) { return tokenize(texts) })
	if err != nil {
		return nil, err
	}
	w := &workload{vocabulary, cases, map[string][]int64{}}
	in := newReader(bytes.NewReader(lists))
	for _, text := range texts {
		if w.tokens[text] = in.list(nil); w.spell(w.tokens[text]) != text {
			return nil, fmt.Errorf("the cached tokens do not spell %.80q", text)
		}
	}
	return w, nil
}

func (w *workload) spell(tokens []int64) string {
	var text []byte
	for _, token := range tokens {
		text = append(text, w.vocabulary.Piece(int(token))...)
	}
	return string(text)
}

// tokenize returns a list of tokens for each text, in the wire format.
func tokenize(texts []string) ([]byte, error) {
	log.Print("tokenising the instances, once")
	input, err := json.Marshal(texts)
	if err != nil {
		return nil, err
	}
	cmd, err := script("scripts/tokenize_instances.py")
	if err != nil {
		return nil, err
	}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	return cmd.Output()
}

// cached returns a file of the folder that set-up installs in, and builds it if need be.
func cached(name string, build func() ([]byte, error)) ([]byte, error) {
	dir := os.Getenv("FLANGEWAY_CACHE")
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(user, "flangeway")
	}
	path := filepath.Join(dir, name)
	if content, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return content, err
	}
	content, err := build()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	if err := os.WriteFile(partial, content, 0o644); err != nil {
		return nil, err
	}
	return content, os.Rename(partial, path)
}
