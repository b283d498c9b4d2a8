package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/test/fixture"
)

// An engine is one library, used in one way.
type engine struct {
	name  string
	title string
	color string
	slow  bool // it replays only the sample
}

const (
	ours     = "flangeway"
	baseline = "llguidance"
)

var library = engine{ours, "Flangeway", "#d55e00", false}

// The colours stay apart under the common kinds of colour blindness.
var allEngines = []engine{
	library,
	{baseline, "llguidance", "#0072b2", false},
	{"xgrammar", "XGrammar, dynamic", "#777777", true},
	{"glrmask-masks", "GLRMask, fast masks", "#009e73", true},
	{"glrmask-compile", "GLRMask, fast compile", "#cc79a7", true},
}

// binding is not among all, since it needs the wheel. make bench-python chooses it.
var binding = engine{"flangeway-python", "Flangeway, in Python", "#e69f00", false}

func chooseEngines(names string) (chosen []engine, err error) {
	if names == "all" {
		return allEngines, nil
	}
	known := append(slices.Clip(allEngines), binding)
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(known, func(e engine) bool { return e.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no engine %q", name)
		}
		chosen = append(chosen, known[i])
	}
	return chosen, nil
}

// oneThread holds the settings of Go, of Rust's Rayon, of PyTorch and of GLRMask.
var oneThread = []string{
	"GOMAXPROCS=1", "RAYON_NUM_THREADS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "GLRMASK_COMPILE_THREADS=1",
}

// command returns a process that reads a job and writes its results.
func (e engine) command(profile string) (cmd *exec.Cmd, err error) {
	if e.name == ours {
		cmd, err = self("-child", "-cpuprofile", profile)
	} else {
		cmd, err = script("scripts/peer_masks.py", e.name, fmt.Sprint(limit.Seconds()))
	}
	if err != nil {
		return nil, err
	}
	cmd.Env = append(os.Environ(), oneThread...)
	return cmd, nil
}

func self(args ...string) (*exec.Cmd, error) {
	path, err := os.Executable()
	return exec.Command(path, args...), err
}

// script runs a Python script, whose first argument is Llama 3's tokenizer.json.
func script(path string, args ...string) (*exec.Cmd, error) {
	if *python == "" {
		return nil, errors.New(path + " needs -python, which make bench-masks provides")
	}
	tokenizer, err := fixture.Llama3File()
	return exec.Command(*python, append([]string{path, tokenizer}, args...)...), err
}
