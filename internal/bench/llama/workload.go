//go:build linux && (amd64 || arm64) && !nollama

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/llama"
	"github.com/flangeway/flangeway/internal/test/converted"
)

type task struct {
	prompt []int
	schema json.RawMessage
}

const mostTokens = 256

// readTasks returns so many tasks from all over a file, each at an offset from its even place.
func readTasks(tokenizer decode.Tokenizer, name string, count, offset int) ([]task, error) {
	f, err := os.Open(filepath.Join(*data, "tasks", name+".jsonl.gz"))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	var all []task
	for lines := json.NewDecoder(text); lines.More(); {
		var line struct {
			System, Prompt string
			Schema         json.RawMessage
		}
		if err := lines.Decode(&line); err != nil {
			return nil, err
		}
		var schema bytes.Buffer
		if err := json.Compact(&schema, line.Schema); err != nil {
			return nil, err
		}
		prompt, err := tokenizer.EncodeChat([]decode.Message{
			{Role: decode.System, Content: line.System},
			{Role: decode.User, Content: fmt.Sprintf("Answer in JSON that follows this schema:\n%s\n\n%s", &schema, line.Prompt)},
		})
		if err != nil {
			return nil, err
		}
		all = append(all, task{prompt, line.Schema})
	}
	if 2*count > len(all) {
		return nil, fmt.Errorf("%s has %d tasks, and two rows need %d", name, len(all), 2*count)
	}
	tasks := make([]task, count)
	for i := range tasks {
		tasks[i] = all[i*len(all)/count+offset]
	}
	return tasks, nil
}

// modelFile converts the model and has llama.cpp quantise it, once.
func modelFile(ctx context.Context) (string, error) {
	kind, ok := map[string]yzma.Ftype{"Q8_0": yzma.FtypeMostlyQ8_0, "Q4_0": yzma.FtypeMostlyQ4_0, "Q4_K_M": yzma.FtypeMostlyQ4_K_M}[*quantised]
	if !ok {
		return "", fmt.Errorf("unknown quantisation %s", *quantised)
	}
	exact, err := converted.GGUF(ctx, *python, *modelName, "F16")
	if err != nil {
		return "", err
	}
	file := strings.TrimSuffix(exact, "F16.gguf") + "llama-" + *quantised + ".gguf"
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	model, err := llama.Load(ctx, exact) // which opens the library
	if err != nil {
		return "", err
	}
	model.Close()
	params := yzma.ModelQuantizeDefaultParams()
	params.Ftype = kind
	if status := yzma.ModelQuantize(exact, file+".partial", &params); status != 0 {
		return "", fmt.Errorf("quantising %s failed with status %d", exact, status)
	}
	return file, os.Rename(file+".partial", file)
}
