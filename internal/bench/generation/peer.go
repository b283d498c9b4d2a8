//go:build native

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
)

// A peer is transformers in a process of its own, which idles between requests.
type peer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *json.Decoder
}

func startPeer(ctx context.Context, dir string) (*peer, error) {
	cmd := exec.CommandContext(ctx, *python, "scripts/peer_generate.py", dir, strconv.Itoa(runtime.GOMAXPROCS(0)))
	cmd.Stderr = os.Stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peer{cmd, requests, json.NewDecoder(answers)}, cmd.Start()
}

func (p *peer) generate(prompt []int, dtype string) (g generation, err error) {
	err = json.NewEncoder(p.requests).Encode(map[string]any{"prompt": prompt, "steps": steps, "dtype": dtype})
	if err == nil {
		err = p.answers.Decode(&g)
	}
	if err != nil {
		return g, fmt.Errorf("running transformers: %w", err)
	}
	return g, nil
}

func (p *peer) close() error { return errors.Join(p.requests.Close(), p.cmd.Wait()) }
