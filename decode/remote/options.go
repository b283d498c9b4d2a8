package remote

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// An Option changes how a server is used.
type Option func(*options)

type options struct {
	model     string
	key       *string // behind a pointer, so that printing a Server does not show it
	dialect   Dialect
	attempts  int
	timeout   time.Duration
	transport http.RoundTripper
}

// Model names the model. It may be left out if the server has only one.
func Model(name string) Option { return func(o *options) { o.model = name } }

// Key is sent as a bearer token. No error shows it.
func Key(key string) Option { return func(o *options) { o.key = &key } }

// Speaks sets the server's dialect, for one that does not tell it, as behind a gateway.
func Speaks(d Dialect) Option { return func(o *options) { o.dialect = d } }

// Attempts limits the requests of one call, whatever makes them fail. The default is 3.
func Attempts(n int) Option { return func(o *options) { o.attempts = n } }

// Timeout limits how long the server may be silent, before its answer or within it. The
// default is five minutes. To limit a whole call, give its context a deadline.
func Timeout(d time.Duration) Option { return func(o *options) { o.timeout = d } }

// Transport makes the requests, in place of [http.DefaultTransport]. It is the place for
// certificates, proxies and further headers.
func Transport(t http.RoundTripper) Option { return func(o *options) { o.transport = t } }

func (o *options) check() error {
	switch {
	case o.attempts < 1:
		return fmt.Errorf("the limit of attempts is %d, and must be at least 1", o.attempts)
	case o.timeout <= 0:
		return fmt.Errorf("the time-out is %v, and must be above 0", o.timeout)
	case strings.ContainsFunc(*o.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("the key has a character that is not printable ASCII")
	case o.dialect != "" && o.dialect != OpenAI && o.dialect != Ollama && o.dialect != SGLangFlangeway && !o.dialect.isExtended():
		return fmt.Errorf("the dialect is %q, expected %s, %s, %s, %s, %s or %s", o.dialect, VLLM, SGLang, SGLangFlangeway, LlamaCpp, Ollama, OpenAI)
	}
	return nil
}
