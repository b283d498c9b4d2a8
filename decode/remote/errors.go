package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/decode"
)

// The errors of this package, for use with [errors.Is]. A text that ran out of tokens is a
// [*decode.UnfinishedError], and a time-out is [context.DeadlineExceeded].
var (
	// ErrInvalid means that the last attempt's text broke the grammar, or ended too soon.
	// It comes with the [*grammar.TextError] that says where.
	ErrInvalid = errors.New("the server's text is not valid")
	// ErrRefused means that the model declined to answer, or that a filter stopped it.
	ErrRefused = errors.New("the model refused")
	// ErrRestart takes back all that a [Stream] has yielded. The stream goes on after it.
	ErrRestart = errors.New("remote: the text starts again")
)

// errAbandoned ends a call whose text is no longer wanted.
var errAbandoned = errors.New("abandoned")

// A StatusError is a failure that the server reported, for a request or within a stream.
type StatusError struct {
	Code    int // an HTTP status
	Message string
}

func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code)))
	if e.Message == "" {
		return status
	}
	return status + ": " + e.Message
}

var mentionsContext = regexp.MustCompile(`(?i)context[ _](length|size|window)|maximum model length`)

// Is reports whether the error is [decode.ErrPromptTooLong], which servers say only in words.
func (e *StatusError) Is(target error) bool {
	return target == decode.ErrPromptTooLong && e.Code == http.StatusBadRequest && mentionsContext.MatchString(e.Message)
}

// statusError reads a report of a failure. code is 0 within a stream, where the report has its own.
func (s *Server) statusError(code int, report []byte) *StatusError {
	var envelope struct{ Error json.RawMessage }
	if json.Unmarshal(report, &envelope) == nil && isGiven(envelope.Error) {
		report = envelope.Error
	}
	var fields struct {
		Message string
		Code    any
	}
	message := string(report)
	_ = json.Unmarshal(report, &message) // it is a string, an object, or no JSON at all
	_ = json.Unmarshal(report, &fields)
	if own, ok := fields.Code.(float64); ok && 400 <= own && own < 600 {
		code = cmp.Or(code, int(own))
	}
	return &StatusError{cmp.Or(code, http.StatusInternalServerError), s.quotable(cmp.Or(fields.Message, message))}
}

func isGiven(field json.RawMessage) bool { return len(field) > 0 && string(field) != "null" }

// withoutKey hides the key in a text from the server, also where that has escaped it.
func (s *Server) withoutKey(text string) string {
	key := *s.key
	if key == "" {
		return text
	}
	quoted, _ := json.Marshal(key)
	escaped := string(quoted[1 : len(quoted)-1])
	var pairs []string
	for _, form := range []string{key, escaped, strings.ReplaceAll(escaped, "/", `\/`), url.QueryEscape(key), url.PathEscape(key)} {
		pairs = append(pairs, form, "[key]")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// quotable makes a text from the server fit for an error: one short line without the key.
func (s *Server) quotable(text string) string {
	const most = 500
	words := strings.FieldsFunc(s.withoutKey(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if text = strings.Join(words, " "); len(text) > most {
		text = text[:most] + "…"
	}
	return strings.ToValidUTF8(text, "")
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

// An unsupportedError is [errors.ErrUnsupported] in words of its own.
type unsupportedError string

func unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}

func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return errors.ErrUnsupported }
