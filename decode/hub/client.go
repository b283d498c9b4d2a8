package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

const (
	maxRedirects = 10

	// probeTimeout is how long a model that could be loaded waits for the hub.
	probeTimeout = 2 * time.Second
)

// A client asks the hub about one model's files.
type client struct {
	http     *http.Client
	endpoint *url.URL
	repo     string
	token    string

	statTimeout  time.Duration // for the answer to a question about a file
	stallTimeout time.Duration // for the next bytes of a download
	retries      retry.Policy
}

// A remoteFile is a file as the hub describes it.
type remoteFile struct {
	name   string
	commit string
	sum    checksum
	size   int64 // or unknownSize
}

// unknownSize is that of a file for which a mirror or a proxy gives no length. Its checksum tells when it is whole.
const unknownSize = -1

func newClient(repo string, o options) (*client, error) {
	c := &client{repo: repo, retries: retryPolicy(o)}
	var errs [4]error
	c.endpoint, errs[0] = endpoint()
	c.token, errs[1] = token()
	c.statTimeout, errs[2] = timeout("HF_HUB_ETAG_TIMEOUT")
	c.stallTimeout, errs[3] = timeout("HF_HUB_DOWNLOAD_TIMEOUT")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	c.http = &http.Client{CheckRedirect: c.checkRedirect}
	if shared, ok := http.DefaultTransport.(*http.Transport); ok {
		c.http.Transport = shared.Clone()
	}
	return c, nil
}

func (c *client) close() {
	c.http.CloseIdleConnections()
}

func (c *client) checkRedirect(req *http.Request, via []*http.Request) error {
	leavesHub := req.URL.Scheme != c.endpoint.Scheme || req.URL.Host != c.endpoint.Host
	// The hub describes a large file in its redirect; the store behind it has
	// checksums of its own kind.
	header := req.Response.Header
	if req.Method == http.MethodHead && (header.Get("X-Linked-Size") != "" || leavesHub && header.Get("X-Linked-Etag") != "") {
		return http.ErrUseLastResponse
	}
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	// net/http alone would pass the token on to subdomains and other ports.
	if leavesHub {
		req.Header.Del("Authorization")
	}
	return nil
}

// request asks for a file from offset on. A status of 400 or more is an error.
func (c *client) request(ctx context.Context, method, revision, name string, offset int64) (*http.Response, error) {
	return c.send(ctx, method, c.repo+"/resolve/"+url.PathEscape(revision)+"/"+(&url.URL{Path: name}).EscapedPath(), offset)
}

// send is request for any path of the hub.
func (c *client) send(ctx context.Context, method, path string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.endpoint.String(), "/")+"/"+path, nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	req.Header.Set("User-Agent", "flangeway")
	req.Header.Set("Accept-Encoding", "identity") // Sizes and ranges count the file's own bytes.
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}

	resp, err := c.http.Do(req)
	if err != nil {
		return nil, retry.Transient{Err: fmt.Errorf("asking %s: %w", c.endpoint.Host, withoutURL(err))}
	}
	if resp.StatusCode >= http.StatusBadRequest {
		resp.Body.Close()
		return nil, c.refusal(resp)
	}
	return resp, nil
}

// withoutURL drops the address from an error: after a redirect it is signed,
// and as good as a token.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// A statusError is the hub's refusal of a request.
type statusError struct {
	code int
	text string

	// noSuchFile: the hub itself says that a commit lacks the file. Any proxy can answer a bare 404.
	noSuchFile bool
}

func (e statusError) Error() string { return e.text }

// status returns the HTTP status behind err, or 0.
func status(err error) int {
	e, _ := errors.AsType[statusError](err)
	return e.code
}

func isNoSuchFile(err error) bool {
	e, _ := errors.AsType[statusError](err)
	return e.noSuchFile
}

func (c *client) refusal(resp *http.Response) error {
	code := resp.StatusCode
	text := fmt.Sprintf("%s answered %d %s", resp.Request.URL.Host, code, http.StatusText(code))
	if reason := resp.Header.Get("X-Error-Message"); reason != "" {
		text += " (" + c.quote(reason) + ")"
	}
	err := statusError{code, text, resp.Header.Get("X-Error-Code") == "EntryNotFound" && resp.Header.Get("X-Repo-Commit") != ""}
	if code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError {
		// If the hub asks for too long a pause, it is tried sooner and not given up on.
		return retry.Transient{Err: err, After: min(askedPause(resp), longestPause)}
	}
	return err
}

// quote makes a server's words fit for an error, even if they echo the token.
func (c *client) quote(text string) string {
	if c.token != "" {
		text = strings.ReplaceAll(text, c.token, "<token>")
	}
	return strconv.Quote(text)
}

// reachable reports whether the hub answers for a commit at once.
func (c *client) reachable(ctx context.Context, commit string) bool {
	ctx, cancel := context.WithTimeout(ctx, min(probeTimeout, c.statTimeout))
	defer cancel()
	_, err := c.head(ctx, commit, configFile)
	return err == nil
}

// stat describes a file without downloading it.
func (c *client) stat(ctx context.Context, revision, name string) (file remoteFile, err error) {
	err = c.retry(ctx, func() error {
		file, err = c.head(ctx, revision, name)
		return err
	})
	if err != nil {
		return remoteFile{}, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// head is one attempt of stat. The commit and the checksum become paths in the
// cache, so it lets nothing but hexadecimal through.
func (c *client) head(ctx context.Context, revision, name string) (remoteFile, error) {
	ctx, cancel := c.withStatTimeout(ctx)
	defer cancel()
	resp, err := c.request(ctx, http.MethodHead, revision, name, 0)
	if err != nil {
		return remoteFile{}, err
	}
	resp.Body.Close()

	commit := revision
	if !commitPattern.MatchString(revision) {
		commit = resp.Header.Get("X-Repo-Commit")
	}
	if err := c.checkCommit(commit); err != nil {
		return remoteFile{}, err
	}
	etag := cmp.Or(resp.Header.Get("X-Linked-Etag"), resp.Header.Get("Etag"))
	sum, ok := parseETag(etag)
	if !ok {
		return remoteFile{}, fmt.Errorf("%s gave %s as the checksum", c.endpoint.Host, c.quote(etag))
	}
	return remoteFile{name: name, commit: commit, sum: sum, size: sizeIn(resp)}, nil
}

// sizeIn returns the size of the file that the answer to a HEAD describes.
func sizeIn(resp *http.Response) int64 {
	length := resp.Header.Get("X-Linked-Size")
	if length == "" && resp.StatusCode == http.StatusOK { // The length of a redirect is not the file's.
		length = resp.Header.Get("Content-Length")
	}
	// Some proxies give the length of a HEAD's own empty body, and an empty file costs nothing to ask for.
	if size, err := strconv.ParseUint(length, 10, 62); err == nil && size > 0 {
		return int64(size)
	}
	return unknownSize
}

func (c *client) withStatTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.statTimeout, fmt.Errorf("no answer in %v (HF_HUB_ETAG_TIMEOUT)", c.statTimeout))
}

func (c *client) checkCommit(commit string) error {
	if !commitPattern.MatchString(commit) {
		return fmt.Errorf("%s gave %s as the commit; is HF_ENDPOINT a hub?", c.endpoint.Host, c.quote(commit))
	}
	return nil
}
