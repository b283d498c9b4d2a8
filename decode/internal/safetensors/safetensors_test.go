package safetensors

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func file(header, data string) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + data
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

var (
	first = file(`{"__metadata__": {"format": "pt"},
		"a": {"dtype": "BF16", "shape": [1, 2], "data_offsets": [4, 8]},
		"b": {"dtype": "F32", "shape": [], "data_offsets": [0, 4]}}  `, "bbbbaaaa")
	second = file(`{"c": {"dtype": "F16", "shape": [2], "data_offsets": [0, 4]}}`, "cccc")
)

func TestOpenReadsShards(t *testing.T) {
	c, err := Open(folder(t, map[string]string{
		IndexFile: `{"weight_map": {"a": "1", "b": "1", "c": "2"}}`, "1": first, "2": second,
	}))
	require.NoError(t, err)
	defer c.Close()
	require.Len(t, c.Tensors, 3)
	assert.Equal(t, "BF16", c.Tensors["a"].DType)
	assert.Equal(t, []int{1, 2}, c.Tensors["a"].Shape)
	for name, tensor := range c.Tensors {
		data := make([]byte, 4)
		require.NoError(t, tensor.Read(data))
		assert.Equal(t, bytes.Repeat([]byte(name), 4), data)
		assert.ErrorContains(t, tensor.Read(data[1:]), "has 4 bytes, not 3")
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	single := func(content string) map[string]string { return map[string]string{SingleFile: content} }
	entry := func(fields string) map[string]string {
		return single(file(`{"a": {"dtype": "F32", `+fields+`}}`, "aaaa"))
	}
	for want, files := range map[string]map[string]string{
		"neither model.safetensors nor":          nil,
		"truncated: only 3 bytes":                single("abc"),
		"truncated: the header ends":             single(first[:20]),
		"truncated: a ends 1 bytes past the end": single(first[:len(first)-1]),
		"not a safetensors file":                 single("<!DOCTYPE html>"),
		"Git LFS pointer":                        single("version 1\noid sha256:00\n"),
		"corrupt header: invalid character":      single(file("{]", "")),
		"impossible offsets":                     entry(`"shape": [1], "data_offsets": [-4, 0]`),
		"impossible shape [-1]":                  entry(`"shape": [-1], "data_offsets": [0, 4]`),
		"impossible shape [4294967296":           entry(`"shape": [4294967296, 4294967296], "data_offsets": [0, 0]`),
		"takes 8 bytes, not 4":                   entry(`"shape": [2], "data_offsets": [0, 4]`),
		IndexFile + ": unexpected end":           {IndexFile: "{"},
		"not inside the model's folder":          {IndexFile: `{"weight_map": {"a": "../1"}}`},
		"lost: open":                             {IndexFile: `{"weight_map": {"a": "lost"}}`},
		"c is in another shard too":              {IndexFile: `{"weight_map": {"a": "1", "c": "2"}}`, "1": second, "2": second},
	} {
		_, err := Open(folder(t, files))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzTensorsLieWithinTheFile(f *testing.F) {
	for _, seed := range []string{first, second} {
		tensors, err := readHeader(strings.NewReader(seed), int64(len(seed)))
		require.NoError(f, err)
		require.NotEmpty(f, tensors)
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tensors, _ := readHeader(bytes.NewReader(data), int64(len(data)))
		for _, tensor := range tensors {
			require.GreaterOrEqual(t, tensor.offset, int64(lengthBytes))
			require.GreaterOrEqual(t, tensor.size, int64(0))
			require.LessOrEqual(t, tensor.size, int64(len(data))-tensor.offset)
		}
	})
}
