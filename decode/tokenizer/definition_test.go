//go:build native

package tokenizer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func tinyJSON(t testing.TB) string {
	return read(t, "testdata/prepend/tokenizer.json")
}

// edited returns the tiny tokenizer.json after some replacements, given in pairs.
func edited(t testing.TB, pairs ...string) string {
	text := tinyJSON(t)
	for pair := range slices.Chunk(pairs, 2) {
		require.Contains(t, text, pair[0])
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// with returns the tiny tokenizer.json with one top-level key set.
func with(t testing.TB, key, value string) string {
	var f fields
	require.NoError(t, json.Unmarshal([]byte(tinyJSON(t)), &f))
	f[key] = json.RawMessage(value)
	data, err := json.Marshal(f)
	require.NoError(t, err)
	return string(data)
}

func encodeWith(t *testing.T, contents files, text string) []int {
	ids, err := mustLoad(t, folderWith(t, contents)).Encode(text)
	require.NoError(t, err)
	return ids
}

func TestSettingsThatMustNotChangeAPrompt(t *testing.T) {
	text := strings.Repeat("in the moon ", 10)
	want := encodeWith(t, files{"tokenizer.json": tinyJSON(t)}, text)
	require.Greater(t, len(want), 4, "truncation would not show")
	for name, definition := range map[string]string{
		"truncation": with(t, "truncation", `{"max_length": 4, "stride": 9, "strategy": "LongestFirst"}`),
		"padding":    with(t, "padding", `{"strategy": {"Fixed": 512}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "<unk>"}`),
		"dropout":    edited(t, `"type": "BPE"`, `"type": "BPE", "dropout": 0.9`),
		"end token":  edited(t, `"type_id": 0}}], "pair"`, `"type_id": 0}}, {"SpecialToken": {"id": "<s>"}}], "pair"`),
		"NUL token":  edited(t, `"z":`, `"\u0000\\u0000":`),
		"byte order": "\uFEFF" + tinyJSON(t),
	} {
		assert.Equal(t, want, encodeWith(t, files{"tokenizer.json": definition}, text), name)
	}
}

func TestStartTokenFromConfig(t *testing.T) {
	contents := files{"tokenizer.json": with(t, "post_processor", "null")}
	assert.Empty(t, encodeWith(t, contents, ""))
	contents["tokenizer_config.json"] = `{"bos_token": "<s>", "add_bos_token": true}`
	assert.Equal(t, []int{1}, encodeWith(t, contents, ""))
}

func TestEndTokenIsAControlTokenEvenIfUnmarked(t *testing.T) {
	contents := files{"tokenizer.json": edited(t, `"</s>", "special": true`, `"</s>", "special": false`)}
	assert.Contains(t, encodeWith(t, contents, "</s>"), 2)
	contents["config.json"] = `{"eos_token_id": 2}`
	assert.NotContains(t, encodeWith(t, contents, "</s>"), 2)
	contents["generation_config.json"] = `{"eos_token_id": 1}`
	assert.Equal(t, []int{1, 2}, mustLoad(t, folderWith(t, contents)).Vocabulary().EndTokens())
}

func TestEndTokenAmongThePieces(t *testing.T) {
	tok := mustLoad(t, folderWith(t, files{"tokenizer.json": tinyJSON(t), "tokenizer_config.json": `{"eos_token": "\n"}`}))
	assert.Equal(t, []int{3 + '\n'}, tok.Vocabulary().EndTokens())
	_, err := tok.Encode("a\n")
	assert.NoError(t, err)
}

func TestEndTokensThatTheTokenizerDoesNotKnow(t *testing.T) {
	for _, c := range []struct {
		config, generation string
		want               []int
	}{
		{`{"vocab_size": 1024}`, `{"eos_token_id": [2, 1000]}`, []int{2, 1000}},
		{`{"vocab_size": 1024, "eos_token_id": 50256}`, `{"eos_token_id": [2, 50256]}`, []int{2}},
		{`{"eos_token_id": [1, 100]}`, `{"eos_token_id": 2}`, []int{1, 2}},
		{`{"eos_token_id": 100}`, `{}`, []int{100}},
	} {
		v := mustLoad(t, folderWith(t, files{"tokenizer.json": tinyJSON(t), "config.json": c.config, "generation_config.json": c.generation})).Vocabulary()
		assert.Equal(t, c.want, v.EndTokens(), c.config)
		assert.Equal(t, "<s>", v.Spelling(1), c.config)
		assert.Equal(t, "\n", string(v.Piece(3+'\n')), c.config)
	}
}

func TestUnknownEndTokens(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"config.json", `{"vocab_size": 1024, "eos_token_id": 1024}`, "1024, the eos_token_id of config.json"},
		{"config.json", `{"vocab_size": 99999999999, "eos_token_id": 9999999999}`, "9999999999, the eos_token_id"},
		{"generation_config.json", `{"eos_token_id": [2, 9999]}`, "9999, the eos_token_id of generation_config.json"},
		{"config.json", `{"eos_token_id": -1}`, "-1, the eos_token_id of config.json"},
		{"tokenizer_config.json", `{"eos_token": "<stop>"}`, `"<stop>", the model's eos_token`},
	} {
		_, err := Load(folderWith(t, files{"tokenizer.json": tinyJSON(t), c.file: c.content}))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestUnigram(t *testing.T) {
	tok := mustLoad(t, folderWith(t, files{"tokenizer.json": `{
		"added_tokens": [{"id": 0, "content": "<unk>", "special": true}, {"id": 1, "content": "aa", "special": true}],
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
		"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["aa", 0], ["▁", -1], ["a", -1]]}}`}))
	ids, err := tok.Encode("a a")
	require.NoError(t, err)
	assert.Equal(t, []int{2, 3, 2, 3}, ids)
	_, err = tok.Encode("ab")
	assert.ErrorContains(t, err, "cannot spell U+0062 at byte 1")
	_, err = tok.Encode("aa")
	assert.ErrorContains(t, err, "without the control token aa")
}

func TestCorruptDefinitions(t *testing.T) {
	t.Parallel()
	_, err := Load(t.TempDir())
	assert.ErrorContains(t, err, "tokenizer.json")

	for _, c := range []struct{ definition, want string }{
		{"", "unexpected end"},
		{tinyJSON(t)[:1000], "byte 1000"},
		{"null", "no model"},
		{strings.Repeat("[", 1e6), "depth"},
		{with(t, "added_tokens", `[{"id": "0"}]`), "unexpected string in added_tokens.id"},
		{with(t, "added_tokens", `[{"id": 0}]`), "added_tokens[0]"},
		{with(t, "normalizer", `{"type": "Precompiled", "precompiled_charsmap": null}`), "normalizer: type Precompiled"},
		{with(t, "normalizer", `{"type": "Sequence", "normalizers": [{"type": {"Precompiled": null}}]}`), "normalizer: "},
		{with(t, "normalizer", `{"type": "Nonsense"}`), "normalizer: libtokenizers refuses it"},
		{with(t, "pre_tokenizer", `{"type": "\u0000"}`), "pre_tokenizer: "},
		{with(t, "pre_tokenizer", `{"type": "FixedLength", "length": 0}`), "pre_tokenizer: length is 0"},
		{with(t, "pre_tokenizer", `{"type": "Split", "pattern": {"Regex": "[a-"}, "behavior": "Isolated", "invert": false}`), "char-class"},
		{with(t, "post_processor", `{"type": "Nonsense"}`), `post_processor: type "Nonsense"`},
		{edited(t, `"prepend": "▁"`, `"prepend": ""`), "normalizer: a pattern or a prefix is empty"},
		{edited(t, `"ids": [1]`, `"ids": [9999]`), "start token 9999"},
		{edited(t, `"special_tokens": {"<s>"`, `"special_tokens": {"<t>"`), `special_tokens lacks "<s>"`},
		{edited(t, `"h e"`, `"h é"`), "`é` out of vocabulary"},
		{edited(t, `"h e"`, `"h \u0000"`), "out of vocabulary"},
		{edited(t, `"type": "BPE"`, `"type": "BPE", "continuing_subword_prefix": "##"`), "model: continuing_subword_prefix"},
		{edited(t, `"<unk>": 0`, `"<unk>": 4294967295`), "4294967295"},
		{edited(t, `"z": 285`, `"z": 999`), "gaps"},
		{edited(t, `"id": 300`, `"id": 301`, `"id": 301, "content": "</`, `"id": 300, "content": "</`), "its place gives it"},
		{edited(t, `"<think>", "special": false, "normalized": false`, `" ", "normalized": true`,
			`{"type": "Prepend", "prepend": "▁"}`, `{"type": "Strip", "strip_left": true, "strip_right": true}`), "erases or fails"},
	} {
		_, err := Load(folderWith(t, files{"tokenizer.json": c.definition}))
		assert.ErrorContains(t, err, "tokenizer.json: ", c.want)
		assert.ErrorContains(t, err, c.want)
	}
}

// mutate calls try with root changed in one place, for every place and value.
// Of a long list or object it visits the first few members.
func mutate(node any, set func(any), values []any, try func()) {
	const few = 8
	for _, value := range values {
		set(value)
		try()
	}
	set(node)
	switch node := node.(type) {
	case []any:
		for i := range min(len(node), few) {
			mutate(node[i], func(v any) { node[i] = v }, values, try)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node))[:min(len(node), few)] {
			mutate(node[key], func(v any) { node[key] = v }, values, try)
		}
	}
}

// requireSurvives checks that a definition gives an error or usable ids. A Rust
// panic would end the test process instead. It reports whether there were ids.
func requireSurvives(t testing.TB, definition []byte) (encoded bool) {
	tok, err := assemble(definition, config{})
	if err != nil {
		return false
	}
	defer tok.Close()
	ids, _ := tok.Encode(" the 月 é <s><think>\n")
	for _, id := range ids {
		require.Less(t, id, tok.Vocabulary().Len(), "%s", definition)
	}
	return len(ids) > 0
}

func TestMutatedDefinitions(t *testing.T) {
	t.Parallel()
	values := []any{nil, true, -1, 0, 1 << 32, "", "\x00", "é é", "Precompiled", []any{}, map[string]any{"\x00": nil}}
	for _, model := range []string{"metaspace", "prepend"} {
		var root any
		require.NoError(t, json.Unmarshal([]byte(read(t, "testdata", model, "tokenizer.json")), &root))
		tried, encoded := 0, 0
		mutate(root, func(v any) { root = v }, values, func() {
			data, err := json.Marshal(root)
			require.NoError(t, err)
			tried++
			if requireSurvives(t, data) {
				encoded++
			}
		})
		assert.Greater(t, encoded, 100, model)
		assert.Greater(t, tried-encoded, 100, model)
	}
}

func FuzzDefinition(f *testing.F) {
	f.Add([]byte(tinyJSON(f)))
	f.Add([]byte(`{"added_tokens": [{"id": 3, "content": "b c", "normalized": true}],
		"normalizer": {"type": "Replace", "pattern": {"Regex": " +"}, "content": "▁"},
		"pre_tokenizer": {"type": "Split", "pattern": {"Regex": "\\p{L}+|(?i:a)"}, "behavior": "Isolated", "invert": false},
		"model": {"type": "Unigram", "unk_id": 0, "byte_fallback": true, "vocab": [["?", 0], ["▁", -1], ["a", -1]]}}`))
	require.True(f, requireSurvives(f, []byte(tinyJSON(f))), "the first seed must give ids to check")
	f.Fuzz(func(t *testing.T, definition []byte) { requireSurvives(t, definition) })
}
