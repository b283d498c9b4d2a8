// Package progress tells a person how long work is going. A terminal gets a bar that is
// redrawn in place, and a log gets whole lines. Failing to report is no reason to stop the
// work, so write errors are dropped.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A Display is where progress is shown.
type Display struct {
	w        io.Writer
	terminal bool
}

// New returns the display for w. If w is nil, it shows nothing.
func New(w io.Writer) Display {
	if w == nil {
		w = io.Discard
	}
	f, isFile := w.(*os.File)
	return Display{w: w, terminal: isFile && term.IsTerminal(int(f.Fd()))}
}

// Linef writes a line. Any bar must be hidden first.
func (d Display) Linef(format string, args ...any) { fmt.Fprintf(d.w, format+"\n", args...) }

// Heartbeat shows signs of life for work that cannot be measured: at each interval, a line
// with the label and the time so far. No line follows the return of stop.
func (d Display) Heartbeat(label string, interval time.Duration) (stop func()) {
	start := time.Now()
	done := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-done:
				return
			case <-ticks:
				d.Linef("%s (%s)", label, time.Since(start).Round(time.Second))
			}
		}
	})
	return func() {
		close(done)
		beating.Wait()
	}
}

// A Bar shows how much of a total is done, and vanishes when all is. Only a terminal shows it.
type Bar struct {
	bar *progressbar.ProgressBar
}

// Count returns a bar for a number of items.
func (d Display) Count(total int) Bar {
	return d.newBar(int64(total), progressbar.OptionSetWidth(30), progressbar.OptionShowCount())
}

func (d Display) newBar(total int64, options ...progressbar.Option) Bar {
	w := d.w
	if !d.terminal {
		w = io.Discard
	}
	options = append(options, progressbar.OptionSetWriter(w), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	return Bar{progressbar.NewOptions64(total, options...)}
}

// Advance counts one more item as done.
func (b Bar) Advance() { _ = b.bar.Add(1) }

// Hide frees the line for other output, until the bar next moves.
func (b Bar) Hide() { _ = b.bar.Clear() }

func (b Bar) set(done int64) { _ = b.bar.Set64(done) }
