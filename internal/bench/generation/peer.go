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
	"slices"
	"strconv"

	"github.com/flangeway/flangeway/constraint"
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

// A request asks for greedy decoding.
type request struct {
	DType  string `json:"dtype"`
	Prompt []int  `json:"prompt"`
	Cached int    `json:"cached"` // how many of the prompt's tokens are read before the clock starts
	Limit  int    `json:"limit"`
}

func (p *peer) exchange(message any) (g generation, err error) {
	if err = json.NewEncoder(p.requests).Encode(message); err == nil {
		err = p.answers.Decode(&g)
	}
	if err != nil {
		return g, fmt.Errorf("running transformers: %w", err)
	}
	return g, nil
}

func (p *peer) generate(r request) (generation, error) {
	return p.exchange(map[string]any{"request": r})
}

// follow has the peer write under m, by telling it the allowed tokens at each
// step. Its replies are single tokens, but for the last, which has its name.
func (p *peer) follow(m *constraint.Matcher, mask constraint.Mask, r request) (generation, error) {
	if err := m.Fill(mask); err != nil {
		return generation{}, err
	}
	g, err := p.exchange(map[string]any{"request": r, "allowed": slices.Collect(mask.All)})
	for err == nil && g.Name == "" {
		if err := m.Accept(g.Tokens[0]); err != nil {
			return g, err
		}
		if m.Done() {
			clear(mask)
		} else if err := m.Fill(mask); err != nil {
			return g, err
		}
		g, err = p.exchange(slices.Collect(mask.All))
	}
	if err == nil && !m.Done() {
		err = fmt.Errorf("transformers did not finish in %d tokens", r.Limit)
	}
	return g, err
}

func (p *peer) close() error { return errors.Join(p.requests.Close(), p.cmd.Wait()) }
