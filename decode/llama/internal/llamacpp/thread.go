//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llamacpp

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	yzma "github.com/hybridgroup/yzma/pkg/llama"
	"github.com/hybridgroup/yzma/pkg/loader"
	"github.com/hybridgroup/yzma/pkg/utils"
	"github.com/jupiterrider/ffi"
)

// llama.cpp says why a call failed only in its log, and ends the process when one of its
// assertions fails, as some do on a damaged file. Before it does so it calls a hook. Ours never
// returns: that thread is lost, with its model's memory, and its caller gets an error.

// A thread makes a model's calls. It is always the same one, because OpenMP keeps a team of
// workers for each thread that has called it.
type thread struct {
	calls  chan func()
	failed chan error // gets the failed assertion
	lost   error

	// These belong to the lock of busy.
	isLoading bool
	logged    []string
}

// busy has the threads that are in a call. Neither the log nor the hook says whose call it is.
var busy = struct {
	sync.Mutex
	threads map[*thread]bool
}{threads: map[*thread]bool{}}

// spare has the threads of closed models. They are used again and not ended, because the process's
// first thread cannot end. It would keep its team, and once OpenMP counts more workers than cores, they
// sleep between operations instead of spinning, and a step takes twice as long.
var spare = make(chan chan func(), 16)

func newThread() *thread {
	t := &thread{failed: make(chan error, 1), isLoading: true}
	select {
	case t.calls = <-spare:
	default:
		t.calls = make(chan func())
		go serve(t.calls)
	}
	return t
}

func serve(calls <-chan func()) {
	runtime.LockOSThread()
	for call := range calls {
		call()
	}
}

func (t *thread) close() {
	if t.lost != nil {
		return
	}
	select {
	case spare <- t.calls:
	default:
		close(t.calls)
	}
}

// run calls f on the thread. An error of f gains what the library has logged.
func (t *thread) run(f func() error) (err error) {
	if t.lost != nil {
		return t.lost
	}
	busy.Lock()
	busy.threads[t], t.logged = true, nil
	busy.Unlock()

	done := make(chan error, 1)
	t.calls <- func() { done <- f() }
	select {
	case err = <-done:
	case t.lost = <-t.failed:
		err = t.lost
	}

	busy.Lock()
	defer busy.Unlock()
	delete(busy.threads, t)
	if err != nil && t.logged != nil {
		// The first line has the cause, and the others are those of its callers.
		return fmt.Errorf("%w: %s", err, t.logged[0])
	}
	return err
}

// blame calls f with the threads that a failure is put down to, and reports whether there are any.
// A model that has loaded has passed the same checks already, so one that is loading comes first.
func blame(f func(*thread)) bool {
	busy.Lock()
	defer busy.Unlock()
	for t := range busy.threads {
		if t.isLoading {
			f(t)
			return true
		}
	}
	for t := range busy.threads {
		f(t)
	}
	return len(busy.threads) > 0
}

func onLog(level uintptr, text *byte, _ uintptr) uintptr {
	if yzma.LogLevel(level) == yzma.LogLevelError {
		line := strings.TrimSpace(utils.BytePtrToString(text))
		// A line starts with the name of a function, which is of no use to a user.
		if name, rest, ok := strings.Cut(line, ": "); ok && !strings.Contains(name, " ") {
			line = rest
		}
		blame(func(t *thread) { t.logged = append(t.logged, line) })
	}
	return 0
}

func onAbort(message *byte) uintptr {
	place, what, _ := strings.Cut(utils.BytePtrToString(message), ": ")
	err := errors.New("llama.cpp gave up at " + path.Base(place) + ": " + strings.TrimSpace(what))
	isTold := blame(func(t *thread) {
		select {
		case t.failed <- err:
		default: // each of its workers may meet the same assertion
		}
	})
	if !isTold {
		panic(err) // in a call that nobody watches, which would otherwise hang
	}
	select {}
}

func catchFailures(dir string) error {
	base, err := loader.LoadLibrary(dir, "ggml-base")
	if err != nil {
		return err
	}
	setHook, err := base.Prep("ggml_set_abort_callback", &ffi.TypePointer, &ffi.TypePointer)
	if err != nil {
		return err
	}
	var old uintptr
	setHook.Call(&old, new(purego.NewCallback(onAbort)))
	yzma.LogSet(purego.NewCallback(onLog))
	return nil
}
