package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// A workload is what the engines replay.
type workload struct {
	vocabulary *constraint.Vocabulary
	cases      []corpus.Case
	syntaxes   map[string]languages.Syntax // by the name of a case that is not a plain schema
	tokens     map[string][]int64          // by the text of an instance
}

// with returns the same workload for other cases.
func (w workload) with(cases ...corpus.Case) *workload {
	w.cases = cases
	return &w
}

// loadMaskBench returns the schemas whose names match, in a shuffled order, and
// the size of the corpus. If n is positive, they are a sample of that many.
func loadMaskBench(names string, n int) (w *workload, size int, err error) {
	pattern, err := regexp.Compile(names)
	if err != nil {
		return nil, 0, err
	}
	cases, err := corpus.MaskBench(*data, regexp.MustCompile(""))
	if err != nil {
		return nil, 0, err
	}
	if w, err = newWorkload(cases, "--dumps"); err != nil {
		return nil, 0, err
	}
	size = len(cases)
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool { return !pattern.MatchString(c.Name) })
	if len(cases) == 0 {
		return nil, 0, errors.New("there is no schema to replay")
	}
	cases = corpus.Sample(cases, n, *seed)
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	return w.with(cases...), size, nil
}

// loadLanguages returns a case for each language that -match chooses.
func loadLanguages(all []languages.Language) (*workload, error) {
	pattern, err := regexp.Compile(*match)
	if err != nil {
		return nil, err
	}
	var cases []corpus.Case
	syntaxes := map[string]languages.Syntax{}
	for _, l := range all {
		cases = append(cases, validCase(l.Name, l.Source, l.Texts...))
		syntaxes[l.Name] = l.Syntax
	}
	w, err := newWorkload(cases)
	if err != nil {
		return nil, err
	}
	w.syntaxes = syntaxes
	w.cases = slices.DeleteFunc(cases, func(c corpus.Case) bool { return !pattern.MatchString(c.Name) })
	return w, nil
}

func validCase(name, source string, texts ...string) corpus.Case {
	c := corpus.Case{Name: name, Schema: source}
	for _, text := range texts {
		c.Instances = append(c.Instances, corpus.Instance{Text: text, Valid: true})
	}
	return c
}

// newWorkload finds the tokens of the cases' instances. The flags are for the script that tokenises.
func newWorkload(cases []corpus.Case, flags ...string) (*workload, error) {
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
	lists, err := cached("maskbench-llama3-"+corpus.Digest(cases), func() ([]byte, error) { return tokenize(texts, flags) })
	if err != nil {
		return nil, err
	}
	w := &workload{vocabulary: vocabulary, cases: cases, tokens: map[string][]int64{}}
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
func tokenize(texts, flags []string) ([]byte, error) {
	log.Print("tokenising the instances, once")
	input, err := json.Marshal(texts)
	if err != nil {
		return nil, err
	}
	cmd, err := script("scripts/tokenize_instances.py", flags...)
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
