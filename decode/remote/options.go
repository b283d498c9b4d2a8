package remote

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// An Option changes how a server is used.
type Option func(*settings)

type settings struct {
	model     string
	key       *string // behind a pointer, so that printing a Server does not show it
	dialect   Dialect
	attempts  int
	timeout   time.Duration
	transport http.RoundTripper
}

// Model names the model. It may be left out if the server has only one.
func Model(name string) Option { return func(s *settings) { s.model = name } }

// Key is sent as a bearer token. No error shows it.
func Key(key string) Option { return func(s *settings) { s.key = &key } }

// Speaks sets the server's dialect, for one that does not tell it, as behind a gateway.
func Speaks(d Dialect) Option { return func(s *settings) { s.dialect = d } }

// Attempts limits the requests of one call, whatever makes them fail. The default is 3.
func Attempts(n int) Option { return func(s *settings) { s.attempts = n } }

// Timeout limits how long the server may be silent, before its answer or within it. The
// default is five minutes. To limit a whole call, give its context a deadline.
func Timeout(d time.Duration) Option { return func(s *settings) { s.timeout = d } }

// Transport makes the requests, in place of [http.DefaultTransport]. It is the place for
// certificates, proxies and further headers.
func Transport(t http.RoundTripper) Option { return func(s *settings) { s.transport = t } }

func (s *settings) check() error {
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
