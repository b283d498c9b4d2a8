package remote

import (
	"bufio"
	"bytes"
	"io"
	"iter"
)

// An event is one message of a stream.
type event struct {
	data    []byte
	isError bool
}

// events reads server-sent events. From a server that does not stream, the whole body is
// one event. An event that lacks only its blank line at the end of the body counts too.
func events(body io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		in := bufio.NewReader(body)
		if start, _ := in.Peek(1); string(start) == "{" {
			data, err := io.ReadAll(in)
			yield(event{data: data}, err)
			return
		}
		var e event
		for lines := (lineReader{in: in}); ; {
			line, err := lines.next()
			if err != nil && err != io.EOF {
				yield(event{}, err)
				return
			}
			e.add(line)
			if len(line) == 0 || err == io.EOF {
				e.data = bytes.TrimSpace(e.data)
				if len(e.data) > 0 && !yield(e, nil) || err == io.EOF {
					return
				}
				e = event{}
			}
		}
	}
}

// add takes a line's field. Comments, which have no name, and unknown fields mean nothing.
func (e *event) add(line []byte) {
	name, value, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\uFEFF")), []byte(":"))
	switch string(name) {
	case "event":
		e.isError = string(bytes.TrimSpace(value)) == "error"
	case "error": // as older versions of llama.cpp report one
		e.isError = true
		fallthrough
	case "data":
		e.data = append(append(e.data, value...), '\n')
	}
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
