package tokenizer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
)

// A config is what the files beside tokenizer.json say.
type config struct {
	named     map[string]string // spellings by purpose: "bos_token", "eos_token" and the like
	endTokens []endToken
	addBOS    bool

	added         []addedToken // those of added_tokens_decoder, by id
	extraControls []string     // the spellings of special tokens without a named purpose
	prependScheme string       // where a Llama 2 tokenizer puts a space; "" if tokenizer.json decides

	modelType   string
	modelTokens int // vocab_size, which may exceed the tokenizer's; 0 if unknown

	template     string
	toolTemplate string // the one called tool_use, if there is one
	templateFile string // where the template came from
	templateErr  error  // it cannot be had, which does not matter to a plain prompt
}

// An endToken is an eos_token_id, with the file to blame if it is wrong.
type endToken struct {
	id   int
	file string
}

const (
	generationFile      = "generation_config.json"
	tokenizerConfigFile = "tokenizer_config.json"
	templateFile        = "chat_template.jinja"
	toolTemplateFile    = "additional_chat_templates/tool_use.jinja"
)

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
		{tokenizerConfigFile, cfg.readTokenizerConfig},
	} {
		path := filepath.Join(dir, file.name)
		data, err := readFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			if file.name == tokenizerConfigFile {
				cfg.templateErr = fmt.Errorf("%w; %w", err, ErrNoChatTemplate)
			}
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
	cfg.readTemplateFile(filepath.Join(dir, templateFile))
	return cfg, nil
}

// readTemplateFile takes the template that has a file of its own, which wins over any other.
func (c *config) readTemplateFile(path string) {
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err == nil && len(bytes.TrimSpace(data)) == 0 {
		err = fmt.Errorf("%s is empty; download it again, or remove it", path)
	}
	c.template, c.templateFile, c.templateErr = string(data), templateFile, err
	data, err = readFile(filepath.Join(filepath.Dir(path), toolTemplateFile))
	if c.toolTemplate = string(data); !errors.Is(err, fs.ErrNotExist) {
		c.templateErr = cmp.Or(c.templateErr, err)
	}
}

func (c *config) readModelConfig(file string, f fields) error {
	// Whoever loads the weights judges these.
	_ = json.Unmarshal(f["vocab_size"], &c.modelTokens)
	_ = json.Unmarshal(f["model_type"], &c.modelType)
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
	for _, key := range []string{"additional_special_tokens", "extra_special_tokens"} {
		var list []json.RawMessage
		var byName fields
		if json.Unmarshal(f[key], &list) != nil && json.Unmarshal(f[key], &byName) == nil {
			maps.Copy(f, byName)
		}
		for _, value := range list {
			if spelling, ok := spellingOf(value); ok {
				c.extraControls = append(c.extraControls, spelling)
			}
		}
	}
	for key, value := range f {
		if !strings.HasSuffix(key, "_token") {
			continue
		}
		spelling, ok := spellingOf(value)
		// Switches such as add_bos_token have the same suffix.
		if !ok && (key == "bos_token" || key == "eos_token") {
			return fmt.Errorf("%s is neither a string nor an object with a content", key)
		}
		if spelling != "" {
			c.named[key] = spelling
		}
	}
	return nil
}

// spellingOf reads a token, which is a string or an object with a content.
func spellingOf(value json.RawMessage) (spelling string, ok bool) {
	var token struct{ Content string }
	ok = json.Unmarshal(value, &token.Content) == nil || json.Unmarshal(value, &token) == nil
	return token.Content, ok
}

func (c *config) readTokenizerConfig(file string, f fields) error {
	c.addBOS = string(f["add_bos_token"]) == "true"
	c.prependScheme = prependScheme(c.modelType, f)
	if value, ok := f["added_tokens_decoder"]; ok {
		c.extraControls = nil // transformers then passes over special_tokens_map.json
		if err := c.readAddedTokens(value); err != nil {
			return fmt.Errorf("added_tokens_decoder: %w", err)
		}
	}
	if value, ok := f["chat_template"]; ok {
		c.templateFile = file
		if err := c.readTemplate(value); err != nil {
			return err
		}
	}
	return c.readNamedTokens(file, f)
}

var familiesWithoutClass = []string{"mistral", "mixtral", "qwen2", "phi3"}

// prependScheme is that of transformers' LlamaTokenizer, which disregards what tokenizer.json
// says of spaces. For Mistral, Qwen2 and Phi-3, transformers disregards that class instead.
func prependScheme(modelType string, f fields) string {
	class := string(f["tokenizer_class"])
	switch {
	case class != `"LlamaTokenizer"` && class != `"LlamaTokenizerFast"`, slices.Contains(familiesWithoutClass, modelType):
		return ""
	case string(f["add_prefix_space"]) == "false":
		return "never"
	case string(f["legacy"]) == "true":
		return "always"
	}
	return "first"
}

func (c *config) readAddedTokens(value json.RawMessage) error {
	var byID map[int]struct {
		addedToken
		Normalized *bool `json:"normalized"`
	}
	if json.Unmarshal(value, &byID) != nil {
		return errors.New("this is not an object of tokens by id")
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		token := byID[id].addedToken
		if token.Content == "" {
			return fmt.Errorf("token %d has no content", id)
		}
		token.Normalized = *cmp.Or(byID[id].Normalized, new(!token.Special))
		c.added = append(c.added, token)
	}
	return nil
}

// readTemplate takes a lone template, or those of a list that are for chats and for tools.
func (c *config) readTemplate(value json.RawMessage) error {
	if json.Unmarshal(value, &c.template) == nil {
		return nil
	}
	var list []struct{ Name, Template string }
	if json.Unmarshal(value, &list) != nil {
		return errors.New("chat_template is neither a string nor a list of named templates")
	}
	for _, entry := range list {
		switch entry.Name {
		case "default":
			c.template = entry.Template
		case "tool_use":
			c.toolTemplate = entry.Template
		}
	}
	if c.template == "" && len(list) > 0 {
		c.templateErr = fmt.Errorf(`%s has no chat template called "default"; put the one to use in %s`, c.templateFile, templateFile)
	}
	return nil
}

// readFile returns a file's text. It must be checked here, because encoding/json and the
// template engine would replace a byte that is not UTF-8 without a word.
func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if target, _ := os.Readlink(path); target != "" && errors.Is(err, fs.ErrNotExist) {
		// Not an fs.ErrNotExist: the model has this file, and would be another model without it.
		return nil, fmt.Errorf("%s is a link to %s, which is missing; download the model again, or copy it with cp -L", path, target)
	}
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
