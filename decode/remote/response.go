package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

const (
	// longestResponse leaves room for most of a million tokens, each in an event of its own.
	longestResponse = 256 << 20
	// longestReport is how much of a failure's report is read.
	longestReport = 64 << 10
)

// A response is the body of a request that has succeeded so far.
type response struct {
	server   *Server
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer // cancels the request when the server has been silent for too long
	patience time.Duration
	body     io.ReadCloser
	size     int
}

var errSilent = errors.New("silent")

// send makes a request. It follows no redirect, which would take the key and the prompt
// to a place that the caller never named.
func (s *Server) send(ctx context.Context, method, path string, body []byte) (_ *response, err error) {
	r := &response{server: s, patience: s.timeout, body: http.NoBody}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.watchdog = time.AfterFunc(s.timeout, func() { r.cancel(errSilent) })
	defer func() {
		if err != nil {
			r.close()
		}
	}()

	request, err := http.NewRequestWithContext(r.ctx, method, s.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, s.conceal(err)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
		// llama.cpp closes a connection just after a stream, when the next request may be on its way.
		// This is not sent, and lets the transport repeat a request that met such a connection.
		request.Header["Idempotency-Key"] = nil
	}
	if *s.key != "" {
		request.Header.Set("Authorization", "Bearer "+*s.key)
	}
	client := http.Client{Transport: s.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(request)
	if err != nil {
		return nil, r.explain(err)
	}
	if r.body = answer.Body; answer.StatusCode == http.StatusOK {
		return r, nil
	}
	if to, err := answer.Location(); err == nil && answer.StatusCode/100 == 3 {
		to.User, to.RawQuery, to.Fragment = nil, "", ""
		return nil, &StatusError{Code: answer.StatusCode, Message: "a redirect is not followed; it leads to " + s.quotable(to.String())}
	}
	report, _ := io.ReadAll(io.LimitReader(r.body, longestReport)) // the status is enough, if this breaks
	failure := s.statusError(answer.StatusCode, report)
	failure.RetryAfter = retry.After(answer.Header)
	return nil, classify(failure)
}

// Read implements [io.Reader].
func (r *response) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if r.size += n; r.size > longestResponse {
		return n, fmt.Errorf("the response is longer than %d bytes", longestResponse)
	}
	if err != nil && err != io.EOF {
		err = r.explain(fmt.Errorf("the response broke off: %w", err))
	}
	return n, err
}

// explain words and classifies a failure of the connection.
func (r *response) explain(err error) error {
	if context.Cause(r.ctx) == errSilent {
		return transient(fmt.Errorf("the server was silent for %v: %w", r.server.timeout, context.DeadlineExceeded))
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return r.server.conceal(err)
	}
	return transient(r.server.conceal(err))
}

// unwatched runs f, whose time is not the server's, and then gives the server its whole time-out again.
func (r *response) unwatched(f func()) {
	r.watchdog.Stop()
	f()
	r.watchdog.Reset(r.patience)
}

// drain reads the rest if it comes at once, so that the connection can serve another request.
func (r *response) drain() {
	r.watchdog.Reset(r.server.grace / 10)
	_, _ = io.Copy(io.Discard, r)
}

// close hangs up, which makes a server stop generating.
func (r *response) close() {
	r.watchdog.Stop()
	r.cancel(nil)
	r.body.Close()
}
