package main

import (
	"io"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/sample"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// mostSamples bounds what is held in memory, since the layout depends on all of them.
const mostSamples = 100_000

func (c *checker) printSamples(args []string) error {
	switch {
	case len(args) > 0:
		return usagef("give a file or --sample, not both")
	case c.samples < 1 || c.samples > mostSamples:
		return usagef("--sample is %d, and must be from 1 to %d", c.samples, mostSamples)
	}
	format, err := c.grammar.compile(&c.console, c.grammar.style())
	if err != nil {
		return err
	}
	var texts []string
	for text, err := range sample.Texts(format.Grammar, c.seed) {
		if err != nil {
			_ = writeSamples(c.stdout, texts) // the first error is the one to report
			return err
		}
		if c.quote {
			text = jsonvalue.Quote(text)
		}
		if texts = append(texts, text); len(texts) == c.samples {
			break
		}
	}
	return writeSamples(c.stdout, texts)
}

// writeSamples writes each text as a file would hold it, and a rule between them if
// any has several lines.
func writeSamples(w io.Writer, texts []string) error {
	ruled := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") })
	for i, text := range texts {
		if ruled && i > 0 {
			text = "---\n" + text
		}
		if !strings.HasSuffix(texts[i], "\n") {
			text += "\n"
		}
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
	}
	return nil
}
