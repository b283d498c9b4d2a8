package trace

import (
	"embed"
	"html/template"
	"io"
	"strings"
)

// The page's files are one template, so that it needs nothing from outside.
//
//go:embed page.html page.css page.js
var files embed.FS

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{"percent": percent}).ParseFS(files, "page.*"))

// A Caption is what a page says that the trace does not know.
type Caption struct {
	Model   string // its name
	Grammar string // its source
	Source  string // the text that quotations are from
}

// A page is what the template shows.
type page struct {
	Caption
	summary
	Prompt   string
	Scale    []shade
	Tokens   []tokenView
	Values   []valueView
	Passages []passageView
}

// WriteHTML writes the trace as one page that loads nothing else.
func (t *Trace) WriteHTML(w io.Writer, c Caption) error {
	s := speller{t.vocabulary}
	p := page{Caption: c, Prompt: strings.ToValidUTF8(string(s.bytes(t.Prompt...)), "\uFFFD"), Scale: scale}
	for i, text := range s.running(tokensOf(t.Steps)) {
		p.Tokens = append(p.Tokens, newTokenView(s, i+1, t.Steps[i], text))
	}
	p.Values, p.Passages = t.values(), t.passages(c.Source)
	p.summary = t.summarise(p.Tokens)
	if t.Last != nil {
		p.Tokens = append(p.Tokens, newLastView(s, len(t.Steps)+1, *t.Last, t.Err != nil))
	}
	return pageTemplate.Execute(w, p)
}
