package setup

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// A tool is a program that the user must have.
type tool struct {
	name     string
	purpose  string
	commands [][]string // the ways to call it, best first
}

var (
	cargo = tool{
		name:     "cargo",
		purpose:  "builds libtokenizers; install Rust, or set " + libtokenizersVar,
		commands: [][]string{{"cargo"}},
	}
	pip = tool{
		name:     "pip",
		purpose:  "downloads libtorch, the source of llama.cpp and the Python tools",
		commands: [][]string{{"pip"}, {"pip3"}, {"python3", "-m", "pip"}},
	}
	cmake = tool{
		name:     "cmake",
		purpose:  "builds llama.cpp",
		commands: [][]string{{"cmake"}},
	}
	python = tool{
		name:     "python3",
		purpose:  "runs the Python scripts and their linters",
		commands: [][]string{{"python3"}},
	}
)

// find returns the first command that works. Being on the PATH is not enough:
// rustup and pyenv leave shims there for programs that are not installed.
func (t tool) find() (command []string, ok bool) {
	for _, c := range t.commands {
		if exec.Command(c[0], slices.Concat(c[1:], []string{"--version"})...).Run() == nil {
			return slices.Clone(c), true
		}
	}
	return nil, false
}

// requireTools names all the tools that are missing, so that the user needs
// only one round of installing.
func requireTools(tools []tool) error {
	var missing []string
	for _, t := range tools {
		if _, ok := t.find(); !ok {
			missing = append(missing, "\n  "+t.name+": "+t.purpose)
		}
	}
	if len(missing) > 0 {
		return errors.New("missing prerequisites:" + strings.Join(missing, ""))
	}
	return nil
}
