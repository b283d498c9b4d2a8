package files

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// A TextError is a place where a file is not text.
type TextError struct {
	Position
	Reason string
}

func (e *TextError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// ReadText returns all that [Lines] yields.
func ReadText(r io.Reader) (string, error) {
	var text strings.Builder
	for line, err := range Lines(r) {
		if err != nil {
			return "", err
		}
		text.WriteString(line)
	}
	return text.String(), nil
}

// Lines yields lines as they arrive, in UTF-8, with their ends as they were saved and
// without the byte-order mark. Damaged UTF-16 or UTF-32 is a [*TextError]. Any other
// input is passed on as it is, so that one bad line need not spoil the rest; see [CheckText].
func Lines(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		in := bufio.NewReader(&fusedReader{r: r})
		e := sniff(in)
		for number := 1; ; number++ {
			line, err := e.readLine(in)
			if number == 1 {
				line = strings.TrimLeft(line, byteOrderMark)
			}
			if damage, ok := err.(*TextError); ok {
				damage.Position = Position{number, utf8.RuneCountInString(line) + 1}
			}
			if err != nil && err != io.EOF {
				yield("", err)
				return
			}
			if line != "" && !yield(line, nil) || err == io.EOF {
				return
			}
		}
	}
}

// A fusedReader repeats its first error. A terminal reports its end only once, and
// [sniff] may be the one to see it.
type fusedReader struct {
	r   io.Reader
	err error
}

func (f *fusedReader) Read(p []byte) (n int, err error) {
	if f.err == nil {
		n, f.err = f.r.Read(p)
	}
	return n, f.err
}

// An encoding has code units of some size, in bytes.
type encoding struct {
	size  int
	order binary.ByteOrder
}

// sniff knows UTF-16 and UTF-32 by a byte-order mark, or by the zero bytes of a first
// character in ASCII. It waits for no more than a person's first line.
func sniff(in *bufio.Reader) encoding {
	if start, _ := in.Peek(2); !bytes.ContainsRune(start, 0) && !bytes.Contains(start, []byte{0xFF}) {
		return encoding{size: 1}
	}
	start, _ := in.Peek(4)
	for _, e := range []encoding{{4, binary.LittleEndian}, {4, binary.BigEndian}, {2, binary.LittleEndian}, {2, binary.BigEndian}} {
		if len(start) >= e.size {
			if first := e.unit(start); first == '\uFEFF' || '\t' <= first && first <= '~' {
				return e
			}
		}
	}
	return encoding{size: 1}
}

func (e encoding) unit(b []byte) rune {
	if e.size == 2 {
		return rune(e.order.Uint16(b))
	}
	return rune(e.order.Uint32(b))
}

func (e encoding) readLine(in *bufio.Reader) (string, error) {
	if e.size == 1 {
		return in.ReadString('\n')
	}
	var line []byte
	for {
		r, err := e.readRune(in)
		if err != nil {
			return string(line), err
		}
		if line = utf8.AppendRune(line, r); r == '\n' {
			return string(line), nil
		}
	}
}

// readRune refuses what the usual decoders would turn into U+FFFD without a word.
func (e encoding) readRune(in *bufio.Reader) (rune, error) {
	units, err := in.Peek(e.size)
	if err == nil && e.size == 2 && utf16.IsSurrogate(e.unit(units)) {
		units, err = in.Peek(4)
	}
	switch {
	case err == io.EOF && len(units) > 0:
		return 0, e.damaged("it ends inside a character")
	case err != nil:
		return 0, err
	}
	r := e.unit(units)
	if len(units) > e.size {
		if pair := utf16.DecodeRune(r, e.unit(units[2:])); pair != utf8.RuneError {
			r = pair
		}
	}
	if !utf8.ValidRune(r) {
		return 0, e.damaged(fmt.Sprintf("%#x is not a character", uint32(r)))
	}
	_, err = in.Discard(len(units))
	return r, err
}

func (e encoding) damaged(why string) error {
	return &TextError{Reason: fmt.Sprintf("the text starts as UTF-%d, but %s", 8*e.size, why)}
}
