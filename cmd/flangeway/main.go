// Flangeway makes a language model's output follow a grammar.
//
//	flangeway run --schema person.json "Maria Silva is 34 and lives in Lisbon."
//
// docs/cli.md describes the commands. Those that load a model need the build tag
// native.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
)

func main() {
	a := &app{console: console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, load: loadLocal}
	os.Exit(a.execute(context.Background(), os.Args[1:]))
}

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130 // what a shell reports for a process that Ctrl-C killed
)

// An app is what the commands use of the world, so that tests can stand in for it.
type app struct {
	console
	load loadFunc
}

// commands lists the commands, in the order of the help's examples.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.checkCommand(),
		a.traceCommand(),
		a.profileCommand(),
		a.schemaCommand(),
		a.pullCommand(),
	}
}

// execute runs a command line, and returns the exit status.
func (a *app) execute(ctx context.Context, args []string) int {
	parsed := false
	root := &cobra.Command{
		Use:              "flangeway",
		Short:            "Flangeway makes a language model's output follow a grammar.",
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { parsed = true },
		RunE:             func(*cobra.Command, []string) error { return usagef("name a command, such as run") },
	}
	var examples []string
	for _, cmd := range a.commands() {
		first, _, _ := strings.Cut(cmd.Example, "\n")
		examples = append(examples, first)
		cmd.PreRunE = refuseEmptyFlags
		cmd.Flags().SortFlags = false
		root.AddCommand(cmd)
	}
	root.Example = strings.Join(examples, "\n")
	root.SetArgs(append([]string{}, args...)) // for nil, cobra reads os.Args
	root.SetFlagErrorFunc(explainValue)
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
	if is[*files.Error](err) {
		return exitUsage
	}
	return exitFailed
}

// addBuiltins adds cobra's own commands. They come without examples, and help would
// succeed for a command that there is not.
func addBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Example = "  source <(flangeway completion bash)"
		case "help":
			cmd.Example = "  flangeway help check"
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		}
	}
}

// interruptible returns a context that Ctrl-C cancels.
//
// Signals are caught only where there is something to finish. Before that, as in a read
// of standard input, and for a second Ctrl-C, they end the process at once.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// version is the module's, which Go derives from the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(unknown)"
}
