package contract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const root = "../../.."

// A page is a Markdown file, divided into prose and fenced code.
type page struct {
	path   string
	prose  []string // by line; empty where there is code
	blocks []block
}

type block struct {
	language, code string
	line           int // of the code's start
}

func parsePage(path, text string) page {
	p := page{path: path}
	var open *block
	for i, line := range strings.Split(text, "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		prose := ""
		switch {
		case fence && open == nil:
			open = &block{language: language, line: i + 2}
		case fence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.code += line + "\n"
		default:
			prose = line
		}
		p.prose = append(p.prose, prose)
	}
	return p
}

func readPage(path string) (page, error) {
	text, err := os.ReadFile(path)
	return parsePage(path, string(text)), err
}

// pages returns the README and then the docs.
func pages(t *testing.T) (all []page) {
	docs, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, docs)
	for _, path := range append([]string{filepath.Join(root, "README.md")}, docs...) {
		p, err := readPage(path)
		require.NoError(t, err)
		all = append(all, p)
	}
	return all
}
