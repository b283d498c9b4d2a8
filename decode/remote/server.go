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
	"slices"
	"strings"
	"time"

	"github.com/flangeway/flangeway/internal/machine"
)

// A Server is a model on a server. It is safe for concurrent use, and needs no closing.
type Server struct {
	base      *url.URL
	model     string
	key       *string // behind a pointer, so that printing a Server does not show it
	dialect   Dialect
	attempts  int
	timeout   time.Duration
	transport http.RoundTripper
	sleep     func(context.Context, time.Duration)
}

// Connect returns the server at a URL such as http://localhost:8000, with or without /v1.
// It asks the server for its model and its dialect, unless the options give both.
func Connect(ctx context.Context, baseURL string, opts ...Option) (*Server, error) {
	s := &Server{key: new(""), attempts: 3, timeout: 5 * time.Minute, sleep: sleep}
	for _, opt := range opts {
		if opt != nil {
			opt(s)
		}
	}
	s.key = new(strings.TrimSpace(*s.key))
	err := s.checkOptions()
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

func (s *Server) checkOptions() error {
	switch {
	case s.attempts < 1:
		return fmt.Errorf("the limit of attempts is %d, and must be at least 1", s.attempts)
	case s.timeout <= 0:
		return fmt.Errorf("the time-out is %v, and must be above 0", s.timeout)
	case strings.ContainsFunc(*s.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("the key has a character that is not printable ASCII")
	case s.dialect != "" && s.dialect != OpenAI && !s.dialect.isExtended():
		return fmt.Errorf("the dialect is %q, expected %s, %s, %s or %s", s.dialect, VLLM, SGLang, LlamaCpp, OpenAI)
	}
	return nil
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
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/"+chatPath)
	if !slices.Contains(strings.Split(base.Path, "/"), "v1") {
		base.Path += "/v1"
	}
	return base, nil
}

type modelCard struct {
	ID    string  `json:"id"`
	Owner Dialect `json:"owned_by"`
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
	if i := max(slices.Index(names, s.model), 0); i < len(cards) && cards[i].Owner.isExtended() {
		s.dialect = cmp.Or(s.dialect, cards[i].Owner)
	}
	s.dialect = cmp.Or(s.dialect, OpenAI)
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
