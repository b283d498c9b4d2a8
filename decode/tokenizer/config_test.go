package tokenizer

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// files are contents by name.
type files = map[string]string

func folderWith(t testing.TB, contents files) string {
	dir := t.TempDir()
	for name, content := range contents {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func TestConfigGathersTokens(t *testing.T) {
	cfg, err := readConfig(folderWith(t, files{
		"config.json":             "\uFEFF" + `{"eos_token_id": 2}`,
		"generation_config.json":  `{"eos_token_id": [7, 9]}`,
		"special_tokens_map.json": `{"bos_token": {"content": "<s>"}, "eos_token": "<old>"}`,
		"tokenizer_config.json":   `{"bos_token": null, "eos_token": {"content": "</s>"}, "pad_token": "<pad>", "add_bos_token": true}`,
	}))
	require.NoError(t, err)
	assert.Equal(t, config{
		named:     map[string]string{"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"},
		endTokens: []endToken{{2, "config.json"}, {7, "generation_config.json"}, {9, "generation_config.json"}},
		addBOS:    true,
	}, cfg)
}

func TestConfigFindsTheTemplate(t *testing.T) {
	const name = "tokenizer_config.json"
	for want, contents := range map[string]files{
		"":       {name: `{"chat_template": null}`, "config.json": `{"eos_token_id": null}`},
		"string": {name: `{"chat_template": "string"}`},
		"listed": {name: `{"chat_template": [{"name": "default", "template": "listed"}, {"name": "rag", "template": "x"}]}`},
		"16":     {"chat_template.jinja": "\xff\xfe1\x006\x00"},
		"file":   {name: `{"chat_template": "x"}`, "chat_template.jinja": "file"},
	} {
		cfg, err := readConfig(folderWith(t, contents))
		require.NoError(t, err)
		assert.Equal(t, want, cfg.template)
		assert.Empty(t, cfg.endTokens)
	}
}

func TestConfigFindsTheTemplateForTools(t *testing.T) {
	listed := folderWith(t, files{tokenizerConfigFile: `{"chat_template": [{"name": "tool_use", "template": "tools"}, {"name": "default", "template": "x"}]}`})
	inFiles := folderWith(t, files{templateFile: "x"})
	path := filepath.Join(inFiles, toolTemplateFile)
	require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte("tools"), 0o600))
	for _, dir := range []string{listed, inFiles} {
		cfg, err := readConfig(dir)
		require.NoError(t, err)
		assert.Equal(t, []any{"x", "tools", nil}, []any{cfg.template, cfg.toolTemplate, cfg.templateErr})
	}
}

func TestALostTemplateIsNotTakenForNone(t *testing.T) {
	for want, contents := range map[string]files{
		"chat_template.jinja is empty": {tokenizerConfigFile: `{"chat_template": "x"}`, templateFile: ""},
		`called "default"`:             {tokenizerConfigFile: `{"chat_template": [{"name": "rag", "template": "x"}]}`},
	} {
		cfg, err := readConfig(folderWith(t, contents))
		require.NoError(t, err)
		assert.ErrorContains(t, cfg.templateErr, want)
		assert.NotErrorIs(t, cfg.templateErr, ErrNoChatTemplate)
	}

	cfg, err := readConfig(t.TempDir())
	require.NoError(t, err)
	assert.ErrorContains(t, cfg.templateErr, tokenizerConfigFile)
	assert.ErrorIs(t, cfg.templateErr, ErrNoChatTemplate)
	assert.ErrorIs(t, cfg.templateErr, fs.ErrNotExist)
}

func TestDanglingLinks(t *testing.T) {
	for _, name := range []string{tokenizerConfigFile, generationFile, "special_tokens_map.json", templateFile} {
		dir := t.TempDir()
		require.NoError(t, os.Symlink("../../blobs/gone", filepath.Join(dir, name)))
		cfg, err := readConfig(dir)
		if name == templateFile { // Plain prompts do not need it.
			require.NoError(t, err)
			err = cfg.templateErr
		}
		assert.ErrorContains(t, err, name+" is a link to ../../blobs/gone, which is missing")
	}
}

func TestBadConfig(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"config.json", `{"a": 1,}`, "byte 9"},
		{"config.json", "{\x00}\x00", "line 1, column 2: this is not UTF-8 text"},
		{"tokenizer_config.json", "{\"eos_token\": \"\xe9\"}", "line 1, column 16: this is not UTF-8 text"},
		{"config.json", `[]`, "byte 1: unexpected array"},
		{"config.json", "version https://git-lfs", "this is a Git LFS pointer"},
		{"generation_config.json", `{"eos_token_id": "2"}`, "eos_token_id"},
		{"generation_config.json", `{"eos_token_id": [1.5]}`, "eos_token_id"},
		{"special_tokens_map.json", `{"eos_token": 2}`, "eos_token"},
		{"tokenizer_config.json", `{"chat_template": 1}`, "chat_template"},
		{"tokenizer_config.json", `{"added_tokens_decoder": {"x": {}}}`, "added_tokens_decoder: this is not"},
		{"tokenizer_config.json", `{"added_tokens_decoder": {"7": {}}}`, "added_tokens_decoder: token 7 has no content"},
		{"tokenizer_config.json", ``, "byte 0"},
	} {
		_, err := readConfig(folderWith(t, files{c.file: c.content}))
		assert.ErrorContains(t, err, c.file+": "+c.want)
	}
}
