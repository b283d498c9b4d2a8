package progress

import (
	"fmt"

	"github.com/schollz/progressbar/v3"
)

// smallFile is the size under which only the end of a download is reported.
const smallFile = 10e6

// A Download reports on one file. A terminal shows a bar while it runs, and a log gets a
// line for each tenth. Both are left with a line that says how far it came.
type Download struct {
	display Display
	name    string
	size    int64

	bar     *Bar  // nil unless one is on the screen
	percent int64 // the last that was reported, or -1
}

// Download starts the report on a file of some bytes. The caller must close it.
func (d Display) Download(name string, size int64) *Download {
	return &Download{display: d, name: name, size: size, percent: -1}
}

// Set says how many bytes are there. The number falls if the download starts again.
func (d *Download) Set(done int64) {
	finished := done >= d.size
	if d.size < smallFile && !finished {
		return
	}
	percent := int64(100)
	if !finished {
		percent = 100 * done / d.size
	}
	if !d.display.terminal {
		percent -= percent % 10
	}
	if percent == d.percent {
		return
	}
	d.percent = percent
	if finished || !d.display.terminal {
		d.writeLine()
		return
	}
	if d.bar == nil {
		// The bar is short, to fit beside a shard's name. It predicts no time, because it
		// would take the bytes of a resumed download for a burst of speed.
		d.bar = new(d.display.newBar(d.size, progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetDescription(d.name+", "+formatSize(d.size))))
	}
	d.bar.set(done)
}

// Close ends the report, whether or not the download worked.
func (d *Download) Close() {
	if d.bar != nil {
		d.writeLine()
	}
}

// writeLine puts a line that stays in the place of any bar.
func (d *Download) writeLine() {
	if d.bar != nil {
		d.bar.Hide()
		d.bar = nil
	}
	d.display.Linef("%s: %3d%% of %s", d.name, d.percent, formatSize(d.size))
}

func formatSize(size int64) string {
	switch n := float64(size); {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", n/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", n/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f kB", n/1e3)
	}
	return fmt.Sprintf("%d B", size)
}
