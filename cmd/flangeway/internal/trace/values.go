package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A valueView is a row of the table of values.
type valueView struct {
	Pointer, Text string
	Confidence    float64
	Quote         *decode.Span
}

// values lists those that have a confidence, in the order of the text.
func (t *Trace) values() (views []valueView) {
	root, err := jsonvalue.Parse(t.Result.Text)
	if err != nil {
		return nil
	}
	for pointer, v := range root.All {
		if confidence, ok := t.Confidence[pointer]; ok {
			view := valueView{Pointer: pointer, Text: jsonvalue.Write(v), Confidence: confidence}
			if span, ok := t.Quotes[pointer]; ok {
				view.Quote = &span
			}
			views = append(views, view)
		}
	}
	return views
}

// A passageView is a stretch of the source, with the pointers of the quotations that it is in.
type passageView struct{ Text, Pointers string }

// passages cuts the source at both ends of each quotation, since they may overlap.
func (t *Trace) passages(source string) (views []passageView) {
	if len(t.Quotes) == 0 {
		return nil
	}
	cuts := []int{0, len(source)}
	for _, span := range t.Quotes {
		cuts = append(cuts, min(span.Start, len(source)), min(span.End, len(source)))
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i, end := range cuts[1:] {
		var pointers []string
		for pointer, span := range t.Quotes {
			if span.Start <= cuts[i] && end <= span.End {
				pointers = append(pointers, cmp.Or(pointer, "the answer"))
			}
		}
		slices.Sort(pointers)
		views = append(views, passageView{source[cuts[i]:end], strings.Join(pointers, " ")})
	}
	return views
}
