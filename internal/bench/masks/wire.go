package main

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"
)

// An engine's process reads a job and writes its results in a format that needs
// no allocation, so that the library is the only source of garbage. A number is a
// little-endian int64. A text is its length and its bytes, and a list is its length
// and its numbers. Times are in nanoseconds.
//
//	job      end token, number of pieces, piece..., number of schemas, schema...
//	schema   syntax as a text, text, number of instances, list of tokens...
//
//	results  preparation time, its bytes, cost of the clock, cost of a call, outcome...
//	outcome  time to the first mask, or notCompiled and nothing more; instance...
//	instance time to start, 1 if complete or else 0, list of step times
//
// Any grammar travels as a schema does, with the syntax that package languages gives it.
// scripts/peer_masks.py is the other implementation.
const notCompiled = -1

// A reader returns zeros after its first error.
type reader struct {
	in  *bufio.Reader
	err error
	buf [8]byte
}

const bufferSize = 1 << 18

func newReader(in io.Reader) *reader { return &reader{in: bufio.NewReaderSize(in, bufferSize)} }

func (r *reader) number() int64 {
	if r.err == nil {
		_, r.err = io.ReadFull(r.in, r.buf[:])
	}
	if r.err != nil {
		return 0
	}
	return int64(binary.LittleEndian.Uint64(r.buf[:]))
}

// text reuses the room in buf.
func (r *reader) text(buf []byte) []byte {
	n := int(r.number())
	buf = slices.Grow(buf[:0], n)[:n]
	if r.err == nil {
		_, r.err = io.ReadFull(r.in, buf)
	}
	return buf
}

// list reuses the room in buf.
func (r *reader) list(buf []int64) []int64 {
	n := int(r.number())
	buf = slices.Grow(buf[:0], n)
	for range n {
		buf = append(buf, r.number())
	}
	return buf
}

// A writer keeps its first error for Flush.
type writer struct {
	*bufio.Writer
	buf [8]byte
}

func newWriter(out io.Writer) *writer { return &writer{Writer: bufio.NewWriterSize(out, bufferSize)} }

func (w *writer) numbers(numbers ...int64) {
	for _, n := range numbers {
		binary.LittleEndian.PutUint64(w.buf[:], uint64(n))
		w.Write(w.buf[:])
	}
}

func (w *writer) text(text []byte) {
	w.numbers(int64(len(text)))
	w.Write(text)
}

func (w *writer) list(numbers []int64) {
	w.numbers(int64(len(numbers)))
	w.numbers(numbers...)
}
