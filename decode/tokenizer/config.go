package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
)

// A config is what the files beside tokenizer.json say.
type config struct {
	named     map[string]string // spellings by purpose: "bos_token", "eos_token" and the like
	endTokens []endToken
	addBOS    bool

	modelTokens int // vocab_size, which may exceed the tokenizer's; 0 if unknown

	template     string
	templateFile string // where the template came from
	templateErr  error  // its file is not text, which does not matter to a plain prompt
}

// An endToken is an eos_token_id, with the file to blame if it is wrong.
type endToken struct {
	id   int
	file string
}

const generationFile = "generation_config.json"

// fields is a JSON object whose values are yet to be read.
type fields = map[string]json.RawMessage

func readConfig(dir string) (config, error) {
	cfg := config{named: map[string]string{}}
	// Where two files name the same token, the later one wins.
	for _, file := range []struct {
		name string
		read func(file string, f fields) error
	}{
		{"config.json", cfg.readModelConfig},
		{generationFile, cfg.readEndTokens},
		{"special_tokens_map.json", cfg.readNamedTokens},
		{"tokenizer_config.json", cfg.readTokenizerConfig},
	} {
		path := filepath.Join(dir, file.name)
		data, err := readFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return config{}, err
		}
		var f fields
		if err = unmarshal(data, &f); err == nil {
			err = file.read(file.name, f)
		}
		if err != nil {
			return config{}, fmt.Errorf("%s: %w", path, err)
		}
	}

	const templateFile = "chat_template.jinja"
	data, err := readFile(filepath.Join(dir, templateFile))
	if err == nil {
		cfg.template, cfg.templateFile = string(data), templateFile
	} else if _, notText := errors.AsType[*plaintext.Error](err); notText {
		cfg.templateErr = err
	} else if !errors.Is(err, fs.ErrNotExist) {
		return config{}, err
	}
	return cfg, nil
}

func (c *config) readModelConfig(file string, f fields) error {
	_ = json.Unmarshal(f["vocab_size"], &c.modelTokens) // whoever loads the weights judges it
	return c.readEndTokens(file, f)
}

func (c *config) readEndTokens(file string, f fields) error {
	value, ok := f["eos_token_id"]
	if !ok || string(value) == "null" {
		return nil
	}
	ids := make([]int, 1)
	if json.Unmarshal(value, &ids[0]) != nil && json.Unmarshal(value, &ids) != nil {
		return errors.New("eos_token_id is neither a token id nor a list of them")
	}
	for _, id := range ids {
		c.endTokens = append(c.endTokens, endToken{id, file})
	}
	return nil
}

func (c *config) readNamedTokens(_ string, f fields) error {
	for key, value := range f {
		if !strings.HasSuffix(key, "_token") {
			continue
		}
		var token struct{ Content string }
		readable := json.Unmarshal(value, &token.Content) == nil || json.Unmarshal(value, &token) == nil
		// Switches such as add_bos_token have the same suffix.
		if !readable && (key == "bos_token" || key == "eos_token") {
			return fmt.Errorf("%s is neither a string nor an object with a content", key)
		}
		if token.Content != "" {
			c.named[key] = token.Content
		}
	}
	return nil
}

func (c *config) readTokenizerConfig(file string, f fields) error {
	c.addBOS = string(f["add_bos_token"]) == "true"
	if value, ok := f["chat_template"]; ok {
		c.templateFile = file
		if err := c.readTemplate(value); err != nil {
			return err
		}
	}
	return c.readNamedTokens(file, f)
}

// readTemplate takes a lone template, or the default one from a list.
func (c *config) readTemplate(value json.RawMessage) error {
	if json.Unmarshal(value, &c.template) == nil {
		return nil
	}
	var list []struct{ Name, Template string }
	if json.Unmarshal(value, &list) != nil {
		return errors.New("chat_template is neither a string nor a list of named templates")
	}
	for _, entry := range list {
		if entry.Name == "default" {
			c.template = entry.Template
		}
	}
	return nil
}

// readFile returns a file's text. It must be checked here, because encoding/json and the
// template engine would replace a byte that is not UTF-8 without a word.
func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(plaintext.NewReader(f))
	if err != nil {
		return nil, err
	}
	if err := plaintext.Check(string(data)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// unmarshal is json.Unmarshal with errors in the file's terms, not Go's.
func unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
			return errors.New("this is a Git LFS pointer, not the file; run git lfs pull")
		}
		return fmt.Errorf("byte %d: %w", e.Offset, err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if e.Field == "" {
			return fmt.Errorf("byte %d: unexpected %s", e.Offset, e.Value)
		}
		return fmt.Errorf("byte %d: unexpected %s in %s", e.Offset, e.Value, e.Field)
	}
	return err
}
