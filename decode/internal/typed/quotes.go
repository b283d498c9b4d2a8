package typed

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// Occurrences returns the first so many places at which a passage stands in the source.
func (q *Question) Occurrences(text string, most int) (spans []search.Span) {
	for start, end := range passage.FindAll(q.Source, text) {
		spans = append(spans, search.Span{Start: start, End: end})
		if len(spans) == most {
			break
		}
	}
	return spans
}

// Quotes returns where each quotation of a complete text stands in the source, by its JSON
// Pointer. Of several places it is the first that no other quotation takes.
func (q *Question) Quotes(text string) map[string]search.Span {
	m, ok := machine.Of(q.Grammar).Machine.(*jsonmachine.Machine)
	if !ok || !m.Schema.HasQuotations() {
		return nil
	}
	root, err := jsonvalue.Parse(text)
	if err != nil {
		return nil
	}
	type quotation struct {
		pointer, text string
		spans         []search.Span
	}
	var all []quotation
	state, read := m.Start(), 0
	for pointer, v := range root.All {
		read += machine.Feed(state, text[read:v.Offset])
		if slot, _ := jsonmachine.NextSlot(state); slot.Quoted && v.Kind == jsonvalue.String {
			all = append(all, quotation{pointer: pointer, text: v.Text})
		}
	}
	for i := range all {
		all[i].spans = q.Occurrences(all[i].text, len(all)+1)
	}
	// Those with the fewest places choose first.
	slices.SortStableFunc(all, func(a, b quotation) int { return cmp.Compare(len(a.spans), len(b.spans)) })
	quotes := map[string]search.Span{}
	var taken []search.Span
	for _, quote := range all {
		if len(quote.spans) > 0 {
			free := slices.IndexFunc(quote.spans, func(s search.Span) bool { return !slices.ContainsFunc(taken, s.Overlaps) })
			quotes[quote.pointer] = quote.spans[max(free, 0)]
			taken = append(taken, quotes[quote.pointer])
		}
	}
	return quotes
}
