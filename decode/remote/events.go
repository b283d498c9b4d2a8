package remote

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"slices"
	"unicode"
)

// An event is one message of a stream.
type event struct {
	name string
	data []byte
}

// heartbeats name the events that a gateway sends to keep a connection open. They say nothing of the model.
var heartbeats = []string{"ping", "keepalive", "keep-alive", "heartbeat"}

// events reads server-sent events. An event that lacks only its blank line at the end of
// the body counts too. From a server that does not stream, the whole body is one event. So
// is the first line of a body that is something else, such as a proxy's page, for an error to quote.
func events(body io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		in := bufio.NewReader(body)
		if skipPadding(in) == '{' {
			data, err := io.ReadAll(in)
			yield(event{data: data}, err)
			return
		}
		var e, stray event
		for lines, isStream := (lineReader{in: in}), false; ; {
			line, err := lines.next()
			if err != nil && err != io.EOF {
				yield(event{}, err)
				return
			}
			if known := e.add(line); known {
				isStream = isStream || len(e.data) > 0
			} else if stray.data == nil {
				stray.data = bytes.Clone(line)
			}
			if err == io.EOF && !isStream {
				e = stray
			}
			if len(line) == 0 || err == io.EOF {
				e.data = bytes.TrimSpace(e.data)
				if len(e.data) > 0 && !slices.Contains(heartbeats, e.name) && !yield(e, nil) || err == io.EOF {
					return
				}
				e = event{}
			}
		}
	}
}

// skipPadding passes over whitespace and a byte-order mark, and returns the character that is next.
func skipPadding(in *bufio.Reader) rune {
	for {
		char, _, err := in.ReadRune()
		if err != nil || char != '\uFEFF' && !unicode.IsSpace(char) {
			_ = in.UnreadRune() // after an error there is none, and the next read meets that error again
			return char
		}
	}
}

// add takes a line's field, and reports whether a stream may have such a line. A comment has no name.
func (e *event) add(line []byte) bool {
	name, value, _ := bytes.Cut(line, []byte(":"))
	switch string(name) {
	case "event":
		e.name = string(bytes.TrimSpace(value))
	case "error": // as older versions of llama.cpp report one
		e.name = "error"
		fallthrough
	case "data":
		e.data = append(append(e.data, value...), '\n')
	case "", "id", "retry":
	default:
		return false
	}
	return true
}

// A lineReader reads lines of any length that end in LF, CRLF or CR. It never waits for the
// byte after a CR, which may be a long time coming.
type lineReader struct {
	in      *bufio.Reader
	line    []byte
	afterCR bool
}

// next returns a line that is valid until the next call.
func (r *lineReader) next() ([]byte, error) {
	for r.line = r.line[:0]; ; {
		b, err := r.in.ReadByte()
		endsCRLF := r.afterCR && b == '\n'
		switch r.afterCR = b == '\r'; {
		case endsCRLF:
		case err != nil, b == '\n', b == '\r':
			return r.line, err
		default:
			r.line = append(r.line, b)
		}
	}
}
