//go:build unix

package remote

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/internal/test/converted"
)

// The targets of mk/server.mk install what these name.
var (
	llamaServer = flag.String("llama-server", "", "llama.cpp's `program`")
	ollama      = flag.String("ollama", "", "Ollama's `program`")
	sglang      = flag.String("sglang", "", "an `interpreter` that has SGLang")
	vllm        = flag.String("vllm", "", "an `interpreter` that has vLLM")
	python      = flag.String("python", "", "an `interpreter` that has the package gguf")
)

const (
	smallModel  = "HuggingFaceTB/SmolLM2-135M-Instruct"
	loopback    = "127.0.0.1"
	contextSize = "2048"
)

func smallGGUF(t *testing.T) string {
	file, err := converted.GGUF(t.Context(), *python, smallModel, "Q8_0")
	require.NoError(t, err)
	return file
}

func startLlama(t *testing.T, args ...string) (url string) {
	port := freePort(t)
	// With more threads than idle cores, llama.cpp's spin on each other and take many times as long.
	return launch(t, port, "/health", nil, *llamaServer, append(args, "--model", smallGGUF(t), "--api-key", testKey,
		"--threads", "1", "--host", loopback, "--port", port, "--ctx-size", contextSize, "--parallel", "1")...)
}

// startSGLang serves the model with a template that has tools.
func startSGLang(t *testing.T, backend string) (url string) {
	folder, err := hub.Fetch(t.Context(), smallModel)
	require.NoError(t, err)
	port := freePort(t)
	return launch(t, port, "/health", nil, "../../scripts/serve_sglang.sh", *sglang, folder, port, freePort(t), "--api-key", testKey,
		"--grammar-backend", backend, "--context-length", contextSize)
}

// startVLLM serves the model with a template that has tools.
func startVLLM(t *testing.T) (url string) {
	folder, err := hub.Fetch(t.Context(), smallModel)
	require.NoError(t, err)
	port := freePort(t)
	return launch(t, port, "/health", nil, "../../scripts/serve_vllm.sh", *vllm, folder, port, "--api-key", testKey, "--max-model-len", contextSize)
}

// startOllama serves the model as "plain", and with a template that has tools as "tools".
func startOllama(t *testing.T) (url string) {
	port, home := freePort(t), t.TempDir()
	env := []string{
		"OLLAMA_HOST=" + loopback + ":" + port, "HOME=" + home, "OLLAMA_MODELS=" + home, "OLLAMA_CONTEXT_LENGTH=" + contextSize,
		"OLLAMA_NO_CLOUD=1", // or it fetches a list of models from the outside
	}
	url = launch(t, port, "/", env, *ollama, "serve")
	template, err := os.ReadFile("testdata/tools.gotmpl")
	require.NoError(t, err)
	plain := fmt.Sprintf("FROM %s\nPARAMETER num_thread 1\n", smallGGUF(t))
	for name, recipe := range map[string]string{"plain": plain, "tools": plain + `TEMPLATE """` + string(template) + `"""`} {
		file := filepath.Join(home, "Modelfile")
		require.NoError(t, os.WriteFile(file, []byte(recipe), 0o600))
		create := exec.CommandContext(t.Context(), *ollama, "create", name, "--file", file)
		create.Env = append(os.Environ(), env...)
		output, err := create.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return url
}

func freePort(t *testing.T) string {
	free, err := net.Listen("tcp", loopback+":0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	return strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
}

// launch runs a server until the test ends, and waits until a path of it answers.
func launch(t *testing.T, port, health string, env []string, program string, args ...string) (url string) {
	// A test that is interrupted or times out cleans nothing up, so the server must be gone by then.
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(stop)
	if deadline, ok := t.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-10*time.Second))
		t.Cleanup(cancel)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	var log bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), &log, &log
	// The model may run in a process of its own, which has to end too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	require.NoError(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it is killed
		close(ended)
	}()
	t.Cleanup(func() {
		if <-ended; t.Failed() {
			t.Logf("the end of the server's log:\n%s", log.Bytes()[max(0, log.Len()-4000):])
		}
	})

	for url = "http://" + loopback + ":" + port; ; {
		select {
		case <-ended:
			t.Fatal("the server has exited")
		case <-time.After(200 * time.Millisecond):
		}
		if answer, err := http.Get(url + health); err == nil {
			if answer.Body.Close(); answer.StatusCode == http.StatusOK {
				return url
			}
		}
	}
}
