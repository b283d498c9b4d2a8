package contract

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)`)
	heading     = regexp.MustCompile(`^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksResolve(t *testing.T) {
	links := 0
	for _, p := range pages(t) {
		assert.Empty(t, p.brokenLinks())
		links += len(link.FindAllString(strings.Join(p.prose, "\n"), -1))
	}
	assert.Greater(t, links, 120)
}

func TestBrokenLinksAreFound(t *testing.T) {
	p := parsePage(filepath.Join(root, "made-up.md"), "# What `Load` does, and why\n# Again\n# Again\n"+
		"[good](#what-load-does-and-why) [good](#again-1) [good](README.md#flangeway) [good](docs) `Into[T](ctx)`\n"+
		"[bad](#again-2) [bad](README.md#nothing) ![bad](nothing.png)\n```go\nFor[T](x)\n```")
	assert.Len(t, p.brokenLinks(), 3)
}

func (p page) brokenLinks() (broken []string) {
	for i, line := range p.prose {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
			if err := p.follow(match[1]); err != nil {
				broken = append(broken, fmt.Sprintf("%s:%d: %v", p.path, i+1, err))
			}
		}
	}
	return broken
}

func (p page) follow(address string) error {
	target, err := url.Parse(address)
	if err != nil || target.IsAbs() {
		return err
	}
	if target.Path != "" {
		path := filepath.Join(filepath.Dir(p.path), target.Path)
		if target.Fragment == "" {
			_, err := os.Stat(path)
			return err
		}
		if p, err = readPage(path); err != nil {
			return err
		}
	}
	if !p.anchors()[target.Fragment] {
		return fmt.Errorf("no heading for %s", address)
	}
	return nil
}

// anchors names the headings as GitHub does.
func (p page) anchors() map[string]bool {
	anchors := map[string]bool{}
	for _, line := range p.prose {
		if match := heading.FindStringSubmatch(line); match != nil {
			name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
			anchor := name
			for n := 1; anchors[anchor]; n++ {
				anchor = fmt.Sprintf("%s-%d", name, n)
			}
			anchors[anchor] = true
		}
	}
	return anchors
}
