package hub

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A progress tells a person how downloads are going. On a terminal it redraws
// one line for each file; a log gets a line for each tenth of a large file.
// Failing to report is no reason to stop a download, so write errors are dropped.
type progress struct {
	w        io.Writer
	terminal bool
	shown    int64 // the percentage last written for the current file, or -1
}

// smallFile is the size under which only the end of a download is reported.
const smallFile = 10e6

func newProgress(w io.Writer) *progress {
	if w == nil {
		w = io.Discard
	}
	p := &progress{w: w, shown: -1}
	if f, ok := w.(*os.File); ok {
		info, err := f.Stat()
		p.terminal = err == nil && info.Mode()&fs.ModeCharDevice != 0
	}
	return p
}

func (p *progress) waiting(name string) {
	fmt.Fprintf(p.w, "%s: waiting for another download of this file\n", name)
}

func (p *progress) update(file remoteFile, done int64) {
	percent := 100 * done / file.size
	if !p.terminal {
		percent -= percent % 10
	}
	if percent == p.shown || file.size < smallFile && done < file.size {
		return
	}
	p.shown = percent
	line := fmt.Sprintf("%s: %3d%% of %s", file.name, percent, formatSize(file.size))
	if p.terminal {
		fmt.Fprint(p.w, "\r"+line)
	} else {
		fmt.Fprintln(p.w, line)
	}
}

// finish ends the current file's report, whether or not the download worked.
func (p *progress) finish() {
	if p.terminal && p.shown >= 0 {
		fmt.Fprintln(p.w)
	}
	p.shown = -1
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
