package main

import (
	"io"

	"github.com/schollz/progressbar/v3"
)

// A progressBar counts finished prompts on a terminal. Elsewhere it shows nothing.
// Failing to draw is no reason to stop, so its errors are dropped.
type progressBar struct {
	bar *progressbar.ProgressBar
}

func newProgressBar(w io.Writer, total int) progressBar {
	if !isTerminal(w) {
		w = io.Discard
	}
	return progressBar{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(30),
		progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

// hide frees the line for other output, until the next advance.
func (p progressBar) hide() { _ = p.bar.Clear() }

func (p progressBar) advance() { _ = p.bar.Add(1) }
