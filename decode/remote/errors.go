package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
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
	// ErrRestart is [decode.ErrRestart].
	ErrRestart = decode.ErrRestart
)

// errAbandoned ends a call whose text is no longer wanted.
var errAbandoned = errors.New("abandoned")

// A StatusError is a failure that the server reported, for a request or within a stream.
type StatusError struct {
	Code       int           // an HTTP status
	Message    string        // the server's words, on one line and without the key
	RetryAfter time.Duration // the pause that the server asked for, or 0
}

// Error gives the status and the message.
func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code)))
	if e.Message == "" {
		return status
	}
	return status + ": " + e.Message
}

// contextExceeded is OpenAI's code for a prompt that is too long.
const contextExceeded = "context_length_exceeded"

var mentionsContext = regexp.MustCompile(`(?i)context[ _](length|size|window)|maximum model length`)

// Is reports whether the error is [decode.ErrPromptTooLong], which most servers say only in words.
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
	if own, _ := strconv.Atoi(fmt.Sprint(fields.Code)); 400 <= own && own < 600 { // a gateway may quote it
		code = cmp.Or(code, own)
	}
	message = s.quotable(cmp.Or(fields.Message, message))
	if fields.Code == contextExceeded { // whose message need not speak of the context
		code, message = cmp.Or(code, http.StatusBadRequest), message+" ("+contextExceeded+")"
	}
	return &StatusError{Code: cmp.Or(code, http.StatusInternalServerError), Message: message}
}

func isGiven(field json.RawMessage) bool { return len(field) > 0 && string(field) != "null" }

// quotable makes a text from the server fit for an error: one short line without the key.
func (s *Server) quotable(text string) string {
	const most = 500
	words := strings.FieldsFunc(s.withoutKey(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if text = strings.Join(words, " "); len(text) > most {
		text = text[:most] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// An unsupportedError is [errors.ErrUnsupported] in words of its own.
type unsupportedError string

func unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}

func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return errors.ErrUnsupported }
