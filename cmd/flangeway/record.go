package main

import (
	"encoding/json"
	"io"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/tool"
)

// A record is a line of a batch's output.
type record struct {
	Line       int                    `json:"line"`
	ID         json.RawMessage        `json:"id,omitzero"`
	Output     any                    `json:"output,omitzero"` // JSON as it is, or else a string
	Reasoning  string                 `json:"reasoning,omitzero"`
	Calls      []tool.Call            `json:"calls,omitzero"` // not nil if there were tools
	Confidence map[string]float64     `json:"confidence,omitzero"`
	Quotes     map[string]decode.Span `json:"quotes,omitempty"`
	Captures   map[string][]string    `json:"captures,omitempty"`
	Tokens     int                    `json:"tokens,omitzero"`
	CutShort   bool                   `json:"cut_short,omitzero"`
	Error      string                 `json:"error,omitzero"`
}

func (run *runner) newRecord(line question.Line, o outcome) *record {
	if o.Err != nil {
		return &record{Line: line.Number, ID: line.ID, Error: explain(o.Err)}
	}
	r := &record{Line: line.Number, ID: line.ID, Output: json.RawMessage(o.Text), Quotes: o.Quotes, Captures: o.Captures, Tokens: o.OutputTokens, CutShort: o.Stop == decode.StopCutShort}
	if run.confidence {
		r.Confidence = o.Confidence
	}
	if hasTools(line.Format) {
		r.Output, r.Reasoning, r.Calls = o.reply.Text, o.reply.Reasoning, append([]tool.Call{}, o.reply.Calls...)
	} else if line.Format.PlainText {
		r.Output = o.Text
	}
	return r
}

// A recordWriter takes records in any order, and writes each as soon as those before
// it are written. It keeps the first error, and then writes no more.
type recordWriter struct {
	encoder         *json.Encoder
	waiting         []*record
	next            int
	written, failed int
	err             error
}

func newRecordWriter(w io.Writer, size int) *recordWriter {
	return &recordWriter{encoder: newEncoder(w), waiting: make([]*record, size)}
}

func (w *recordWriter) put(i int, r *record) {
	for w.waiting[i] = r; w.next < len(w.waiting) && w.waiting[w.next] != nil; {
		w.writeNext()
	}
}

// flush writes the records that wait for one that will never come.
func (w *recordWriter) flush() {
	for w.next < len(w.waiting) {
		w.writeNext()
	}
}

func (w *recordWriter) writeNext() {
	r := w.waiting[w.next]
	w.waiting[w.next] = nil
	if w.next++; r == nil || w.err != nil {
		return
	}
	w.err = w.encoder.Encode(r)
	if w.written++; r.Error != "" {
		w.failed++
	}
}
