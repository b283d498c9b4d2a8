package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flangeway/flangeway/internal/machine"
)

// A Server is a [decode.Model] on a server. It is safe for concurrent use, and needs no closing.
type Server struct {
	options
	base  *url.URL
	grace time.Duration                        // how long the server may take to end a response once the model has finished
	sleep func(context.Context, time.Duration) // nil, unless a test replaces the pauses between attempts

	isDirect    bool // it has named its dialect itself, so no gateway hides what it has beside OpenAI's API
	ollamaAPI   bool // requests go to Ollama's own API
	hasOurMasks bool // it speaks SGLangFlangeway, and for all but grammars its dialect is SGLang
	known       *knowledge
}

// Connect returns the server at a URL such as http://localhost:8000, with or without /v1.
// It asks the server for its model and its dialect, unless the options give both.
func Connect(ctx context.Context, baseURL string, opts ...Option) (*Server, error) {
	s := &Server{options: options{key: new(""), attempts: 3, timeout: 5 * time.Minute}, grace: time.Second, known: new(knowledge)}
	for _, opt := range opts {
		if opt != nil {
			opt(&s.options)
		}
	}
	s.key = new(strings.TrimSpace(*s.key))
	err := s.check()
	if s.dialect == SGLangFlangeway {
		s.dialect, s.hasOurMasks = SGLang, true
	}
	if err == nil {
		s.base, err = parseBase(baseURL)
	}
	if err == nil && (s.model == "" || s.dialect == "") {
		err = s.introduce(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("remote: %w", err)
	}
	return s, nil
}

// parseBase returns the URL that the API's paths follow. Its errors do not quote the URL,
// which may hold a key.
func parseBase(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return nil, errors.New("the server's URL is malformed, expected one like http://localhost:8000")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("the server's URL may not have a user, a query or a fragment; give a key apart from it")
	}
	path := strings.TrimRight(base.EscapedPath(), "/")
	if root := endpoint.ReplaceAllString(path, ""); root != path || apiVersion.MatchString(path) {
		path = root
	} else {
		path += "/v1"
	}
	base.Path, _ = url.PathUnescape(path) // it was escaped above
	base.RawPath = path
	return base, nil
}

var (
	endpoint   = regexp.MustCompile(`(/chat)?/completions$`)
	apiVersion = regexp.MustCompile(`/v\d+((alpha|beta)\d*)?(/|$)`)
)

type modelCard struct {
	ID    string `json:"id"`
	Owner string `json:"owned_by"`
}

// dialect returns that of the server that lists the card.
func (c modelCard) dialect() Dialect {
	// Ollama names a model namespace/name:tag, leaves out the namespace "library", and gives that as the owner.
	tagged := strings.Contains(path.Base(c.ID), ":")
	switch namespace := path.Base(path.Dir(c.ID)); {
	case Dialect(c.Owner).isExtended():
		return Dialect(c.Owner)
	case c.Owner == "library", c.Owner == string(Ollama), tagged && c.Owner == namespace:
		return Ollama
	}
	return OpenAI
}

// introduce fills in the model and the dialect from the server's list of models.
func (s *Server) introduce(ctx context.Context) error {
	cards, err := s.listModels(ctx)
	if status, ok := errors.AsType[*StatusError](err); ok && status.Code == http.StatusNotFound && s.model != "" {
		err = nil // a gateway may have no list
	}
	if err != nil {
		return fmt.Errorf("listing the models: %w", err)
	}
	var names []string
	for _, card := range cards {
		names = append(names, card.ID)
	}
	if s.model == "" {
		if len(names) != 1 {
			return fmt.Errorf("the server lists %d models, so name one: %s", len(names), s.quotable(machine.OneOf(names)))
		}
		s.model = names[0]
	}
	// A server may answer to names that it does not list.
	if i := max(slices.Index(names, s.model), 0); i < len(cards) {
		if s.dialect == "" {
			s.dialect = cards[i].dialect()
			s.hasOurMasks = s.usesOurPlugin(ctx)
		}
		s.isDirect = s.dialect == cards[i].dialect()
	}
	s.dialect = cmp.Or(s.dialect, OpenAI)
	s.ollamaAPI = s.hasOllamaAPI(ctx)
	return nil
}

func (s *Server) listModels(ctx context.Context) ([]modelCard, error) {
	var list struct{ Data []modelCard }
	err := s.retry(ctx, func() error {
		r, err := s.send(ctx, http.MethodGet, "models", nil)
		if err != nil {
			return err
		}
		defer r.close()
		data, err := io.ReadAll(r)
		if err == nil && json.Unmarshal(data, &list) != nil {
			return fmt.Errorf("found %q, expected a list of models", s.quotable(string(data)))
		}
		return err
	})
	return list.Data, err
}
