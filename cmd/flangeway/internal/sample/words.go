package sample

import (
	"fmt"
	"strings"
	"time"
)

var words = strings.Fields(`amber anchor apple birch bridge canal cedar cloud comet copper delta ember falcon fern
	field garden harbor hill island ivy lake lantern lemon maple meadow moon north oak ocean olive orbit pearl pine
	quiet rail rain river sage signal silver stone summer tide tulip valley violet willow winter`)

func (w *writer) word() string {
	if w.isCrowded() {
		return fmt.Sprint(pick(w, words), w.Random.IntN(10_000))
	}
	return pick(w, words)
}

// phrase returns a few words, with from least to most characters.
func (w *writer) phrase(least, most int) string {
	var text strings.Builder
	text.WriteString(w.word())
	for more := w.Random.IntN(3); more > 0 || text.Len() < least; more-- {
		text.WriteString(" " + pick(w, words))
	}
	return text.String()[:min(text.Len(), most)]
}

// familiar returns strings of the kinds that formats and patterns often ask for. A walk
// through a format would be valid too, but nobody would know it for a date or an address.
func (w *writer) familiar() []string {
	n, word, host := w.Random.IntN, w.word(), pick(w, words)+".example"
	moment := time.Date(1990+n(45), 1, 1+n(365), n(24), n(60), n(60), 0, time.UTC)
	return []string{
		w.phrase(0, 40),
		word,
		moment.Format(time.DateOnly),
		moment.Format(time.RFC3339),
		moment.Format("15:04:05Z"),
		fmt.Sprintf("P%dDT%dH", 1+n(30), n(24)),
		word + "@" + host,
		"https://" + host + "/" + word,
		"/" + word,
		fmt.Sprintf("192.0.2.%d", n(256)),
		fmt.Sprintf("2001:db8::%x", n(1<<16)),
		fmt.Sprintf("%04x%04x-%04x-4%03x-a%03x-%06x%06x", n(1<<16), n(1<<16), n(1<<16), n(1<<12), n(1<<12), n(1<<24), n(1<<24)),
	}
}
