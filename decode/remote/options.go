package remote

import (
	"net/http"
	"time"
)

// An Option changes how a server is used.
type Option func(*Server)

// Model names the model. It may be left out if the server has only one.
func Model(name string) Option { return func(s *Server) { s.model = name } }

// Key is sent as a bearer token. No error shows it.
func Key(key string) Option { return func(s *Server) { s.key = &key } }

// Speaks sets the server's dialect, for one that does not tell it, as behind a gateway.
func Speaks(d Dialect) Option { return func(s *Server) { s.dialect = d } }

// Attempts limits the requests of one call, whatever makes them fail. The default is 3.
func Attempts(n int) Option { return func(s *Server) { s.attempts = n } }

// Timeout limits how long the server may be silent, before its answer or within it. The
// default is five minutes. To limit a whole call, give its context a deadline.
func Timeout(d time.Duration) Option { return func(s *Server) { s.timeout = d } }

// Transport makes the requests, in place of [http.DefaultTransport]. It is the place for
// certificates, proxies and further headers.
func Transport(t http.RoundTripper) Option { return func(s *Server) { s.transport = t } }
