//go:build linux && (amd64 || arm64) && !nollama

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/llama"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/observe"
)

type inProcess struct{ model *llama.Model }

// A watched model notes when one request's first pass has been used up.
type watched struct {
	*llama.Model
	observe.Nobody
	began  time.Time
	passes int
	timing timing
}

func (w *watched) Add(int, observe.Cause) {
	if w.passes > 1 {
		w.timing.later++
	}
}

func (w *watched) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	rows, err := w.Model.Logits(ctx, sequences)
	if w.passes++; w.passes == 1 {
		w.timing.first = time.Since(w.began)
	}
	return rows, err
}

func (s inProcess) answer(ctx context.Context, t task) (timing, error) {
	w := &watched{Model: s.model, began: time.Now()}
	g, err := grammar.JSONSchema(t.schema, grammar.DeclaredOrder()) // as the server's grammar has it
	if err != nil {
		return timing{}, err
	}
	_, err = decode.Generate(ctx, w, decode.Tokens(t.prompt...), g, decode.MaxTokens(mostTokens), request.Observe(w))
	if _, isCut := errors.AsType[*decode.UnfinishedError](err); isCut {
		err = nil // the server stops there too
	}
	w.timing.whole = time.Since(w.began)
	return w.timing, err
}

type server struct {
	url     string
	process *exec.Cmd
}

func startServer(ctx context.Context, file string) (server, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return server{}, err
	}
	host, port, _ := net.SplitHostPort(free.Addr().String())
	free.Close()
	s := server{"http://" + free.Addr().String(), exec.Command(*serverProgram, "--model", file, "--host", host, "--port", port,
		"--parallel", fmt.Sprint(crowd), "--ctx-size", "8192", "--kv-unified")}
	if err := s.process.Start(); err != nil {
		return s, err
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); retry.Sleep(ctx, 100*time.Millisecond) {
		if resp, err := http.Get(s.url + "/health"); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return s, nil
			}
		}
	}
	s.stop()
	return s, fmt.Errorf("%s did not start", s.process)
}

func (s server) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s server) answer(_ context.Context, t task) (timing, error) {
	body, err := json.Marshal(map[string]any{"prompt": t.prompt, "json_schema": t.schema, "temperature": 0, "n_predict": mostTokens, "stream": true})
	if err != nil {
		return timing{}, err
	}
	began := time.Now()
	resp, err := http.Post(s.url+"/completion", "application/json", bytes.NewReader(body))
	if err != nil {
		return timing{}, err
	}
	defer resp.Body.Close()
	var took timing
	for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
		var event struct {
			Stop   bool
			Tokens int `json:"tokens_predicted"`
		}
		if text, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && json.Unmarshal(text, &event) == nil {
			took.first = cmp.Or(took.first, time.Since(began))
		}
		if event.Stop {
			return timing{took.first, time.Since(began), event.Tokens - 1}, nil
		}
	}
	return timing{}, fmt.Errorf("the server's answer, with status %s, has no end", resp.Status)
}
