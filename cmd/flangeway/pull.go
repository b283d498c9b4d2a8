package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/internal/plumbing/modelname"
)

const pullHelp = `Fetch a model ahead of time, and print its commit and its folder or file.

NAME is org/name, or org/name:Q4_K_M for a GGUF model, with an optional @branch, @tag
or @commit. Without it, the default model of run is fetched. The hub is asked where the
revision points now. Every file is checked against the hub's checksum, also one that is
cached, and a damaged one is replaced. A download that was interrupted goes on where it
stopped.

To get the same files everywhere, name the model as org/name@commit from then on.

The exit status is 0 on success, 1 if the model could not be fetched, and 2 on wrong usage.`

const pullExamples = `  flangeway pull HuggingFaceTB/SmolLM2-360M-Instruct
  flangeway pull HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac`

func (a *app) pullCommand() *cobra.Command {
	var model string
	cmd := &cobra.Command{
		Use:     "pull [flags] [NAME[@REVISION]]",
		Short:   "Fetch and verify a model ahead of time",
		Long:    pullHelp,
		Example: pullExamples,
		RunE: func(cmd *cobra.Command, names []string) error {
			if cmd.Flags().Changed("model") || len(names) == 0 {
				names = append(names, model)
			}
			if len(names) > 1 {
				return usagef("found %d names, expected one model", len(names))
			}
			return a.pull(cmd.Context(), names[0])
		},
	}
	cmd.Flags().StringVarP(&model, "model", "m", defaultModel, "another way to give the `NAME`, as for run")
	return cmd
}

func (a *app) pull(ctx context.Context, name string) error {
	if name == "" {
		return usagef("the model's name is empty")
	}
	if isFolder(name) {
		return usagef("%s is a folder, which has no commit or checksums; run takes it as it is", name)
	}
	if _, err := os.Stat(name); err == nil || isPath(name) {
		return usagef("%s is a path, expected a name on the hub, such as %s", name, defaultModel)
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	fetch, kind := hub.Fetch, "folder"
	if modelname.IsGGUF(name) {
		fetch, kind = hub.FetchGGUF, "file"
	}
	path, err := fetch(ctx, name, hub.Refresh(), hub.Progress(a.stderr))
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	commits := snapshotFolder.FindAllStringSubmatch(filepath.ToSlash(path), -1)
	_, err = fmt.Fprintf(a.stdout, "commit %s\n%s %s\n", commits[len(commits)-1][1], kind, path)
	return err
}

// snapshotFolder matches the part of a path in the hub's cache that names the commit.
var snapshotFolder = regexp.MustCompile(`/snapshots/([0-9a-f]{40})`)
