// Flangeway makes a language model's output follow a grammar.
//
//	flangeway run --schema person.json "Maria Silva is 34 and lives in Lisbon."
//
// docs/cli.md describes the commands. Those that load a model need the build tag
// native.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	a := &app{console: console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, load: loadTorch}
	os.Exit(a.execute(context.Background(), os.Args[1:]))
}

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130 // what a shell reports for a process that Ctrl-C killed
)

// commands are those beside run.
var commands []func(*app) *cobra.Command

// An app is what the commands use of the world, so that tests can stand in for it.
type app struct {
	console
	load loadFunc
}

// execute runs a command line, and returns the exit status.
func (a *app) execute(ctx context.Context, args []string) int {
	parsed := false
	root := &cobra.Command{
		Use:              "flangeway",
		Short:            "Flangeway makes a language model's output follow a grammar.",
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { parsed = true },
		RunE:             func(*cobra.Command, []string) error { return usagef("name a command, such as run") },
	}
	root.AddCommand(a.runCommand())
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.Example = firstExamples(root.Commands())
	root.SetArgs(append([]string{}, args...)) // for nil, cobra reads os.Args
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	addBuiltins(root)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errReported):
		return exitFailed
	case errors.Is(err, context.Canceled):
		a.notef("interrupted")
		return exitInterrupted
	case !parsed || is[usageError](err):
		a.notef("%s\nSee '%s --help'.", explain(err), cmd.CommandPath())
		return exitUsage
	}
	a.notef("%s", explain(err))
	if is[inputError](err) {
		return exitUsage
	}
	return exitFailed
}

// addBuiltins adds cobra's own commands, which come without examples.
func addBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	examples := map[string]string{"help": "  flangeway help check", "completion": "  source <(flangeway completion bash)"}
	for _, cmd := range root.Commands() {
		cmd.Example = cmp.Or(cmd.Example, examples[cmd.Name()])
	}
}

// firstExamples returns an example of each command, with that of run at the top.
func firstExamples(commands []*cobra.Command) string {
	var lines []string
	for _, cmd := range commands {
		line, _, _ := strings.Cut(cmd.Example, "\n")
		if cmd.Name() == "run" {
			lines = slices.Insert(lines, 0, line)
		} else {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// refuseEmpty keeps a shell variable that is not set from passing for a flag left out.
func refuseEmpty(names ...string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		for _, name := range names {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return usagef("--%s is empty", name)
			}
		}
		return nil
	}
}
