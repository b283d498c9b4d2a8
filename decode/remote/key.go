package remote

import (
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

const (
	// tellingStart is the least of a key's start that is hidden, since a text may end within the key.
	tellingStart = 8
	// shortestSecret is the length below which a key is a placeholder such as "x", and part of many words.
	shortestSecret = 4
)

// withoutKey hides the key in a text from the server, also where that has escaped it or cut it short.
func (s *Server) withoutKey(text string) string {
	key := *s.key
	switch {
	case key == "":
		return text
	case len(key) < shortestSecret:
		return regexp.MustCompile(`(^|\b|\W)`+regexp.QuoteMeta(key)+`(\W|\b|$)`).ReplaceAllString(text, "${1}[key]${2}")
	}
	quoted, _ := json.Marshal(key)
	escaped := string(quoted[1 : len(quoted)-1])
	forms := []string{
		key, escaped, strings.ReplaceAll(escaped, "/", `\/`), jsonvalue.Spell(key),
		jsonvalue.PointerToken(key), url.QueryEscape(key), url.PathEscape(key),
	}
	var hidden strings.Builder
	for text != "" {
		longest := 0
		for _, form := range forms {
			longest = max(longest, sharedStart(text, form))
		}
		if longest >= min(len(key), tellingStart) {
			hidden.WriteString("[key]")
			text = text[longest:]
		} else {
			hidden.WriteByte(text[0])
			text = text[1:]
		}
	}
	return hidden.String()
}

func sharedStart(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// conceal returns err, or if that shows the key, only its words without it.
func (s *Server) conceal(err error) error {
	if hidden := s.withoutKey(err.Error()); hidden != err.Error() {
		return &concealedError{hidden, &err}
	}
	return err
}

// A concealedError answers errors.Is for its cause, but does not give that away.
type concealedError struct {
	text  string
	cause *error
}

func (e *concealedError) Error() string        { return e.text }
func (e *concealedError) Is(target error) bool { return errors.Is(*e.cause, target) }
