package setup

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/filelock"
	"github.com/flangeway/flangeway/internal/plumbing/installed"
	"github.com/flangeway/flangeway/internal/plumbing/progress"
)

// A cache is the folder that holds everything installed.
type cache struct {
	root string
	log  io.Writer // for progress, and the output of tools
}

// A recipe says how to make one folder of the cache.
type recipe struct {
	name  string
	pins  string // what decides the contents; other pins get another folder
	cost  string // what the user is about to wait for, if anything
	needs []tool

	// build fills the empty folder dir. What it leaves in work is still there
	// if it has to run again, so that it need not start from nothing.
	build func(dir, work string) error
}

// doneFile is written last, so a folder without it is an interrupted one.
const doneFile = ".done"

func openCache(log io.Writer) (cache, error) {
	root, err := installed.Root()
	return cache{root, log}, err
}

// dir returns the folder that r is installed in.
func (c cache) dir(r recipe) string {
	sum := sha256.Sum256([]byte(r.pins))
	return filepath.Join(c.root, fmt.Sprintf("%s-%x", r.name, sum[:4]))
}

func (c cache) has(r recipe) bool {
	return exists(filepath.Join(c.dir(r), doneFile))
}

// install builds the recipes that the cache lacks. It starts only when it has
// found the tools that the caller needs and those that the recipes do.
func (c cache) install(needs []tool, recipes ...recipe) error {
	var lacking []recipe
	for _, r := range recipes {
		if !c.has(r) {
			lacking = append(lacking, r)
			needs = append(needs, r.needs...)
		}
	}
	if err := requireTools(needs); err != nil {
		return err
	}
	for _, r := range lacking {
		if err := c.build(r); err != nil {
			return fmt.Errorf("installing %s: %w", r.name, err)
		}
	}
	return nil
}

func (c cache) build(r recipe) error {
	dir := c.dir(r)
	work := dir + ".work"
	if err := os.MkdirAll(c.root, 0o755); err != nil {
		return err
	}
	lock, err := filelock.Acquire(context.Background(), dir+".lock", func() { c.say("waiting for another run to install %s", r.name) })
	if err != nil {
		return err
	}
	defer lock.Close()
	if c.has(r) {
		return nil
	}

	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for _, d := range []string{dir, work} {
		if err := os.MkdirAll(d, 0o755); err != nil {
			return err
		}
	}
	if r.cost != "" {
		c.say("installing %s in %s (%s)", r.name, dir, r.cost)
		// pip shows no sign of life during a download, unless it writes to a terminal.
		stop := progress.New(c.log).Heartbeat(prefix+"still installing "+r.name, 30*time.Second)
		defer stop()
	}
	if err := r.build(dir, work); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, doneFile), nil, 0o644); err != nil {
		return err
	}
	return os.RemoveAll(work)
}

// prefix tells our lines from those of the tools.
const prefix = "setup: "

func (c cache) say(format string, args ...any) {
	progress.New(c.log).Linef(prefix+format, args...)
}

// run runs a tool, and shows all of its output as progress.
func (c cache) run(t tool, args ...string) error {
	command, ok := t.find()
	if !ok {
		return requireTools([]tool{t})
	}
	cmd := exec.Command(command[0], append(command[1:], args...)...)
	cmd.Stdout, cmd.Stderr = c.log, c.log
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// writeFiles writes each content under its name in dir.
func writeFiles(dir string, mode os.FileMode, contents map[string]string) error {
	for name, content := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			return err
		}
	}
	return nil
}
