package decode

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// An odd run of backslashes, of which the last starts an escape that has not ended.
var openEscape = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*(\\(?:u[[:xdigit:]]{0,3})?)$`)

// beforeOpenEscape returns the length of a JSON text without the escape under way, if there is one.
func beforeOpenEscape(text []byte) int {
	const longest = len(`\u000`)
	from := len(bytes.TrimRight(text[:max(len(text)-longest, 0)], `\`))
	if match := openEscape.FindSubmatchIndex(text[from:]); match != nil {
		return from + match[2]
	}
	return len(text)
}

// unescape is for a model that has begun an escape such as \u00e9, of which the mask would make a
// control character. If the escape under way starts in some way, the model finishes it freely, and
// the text gets the character that it stands for. It reports whether that has happened.
func (w *writer) unescape(start string) bool {
	begin := beforeOpenEscape(w.text)
	if !w.question.IsJSON || w.isOver() || begin < w.final || !bytes.HasPrefix(w.text[begin:], []byte(start)) {
		return false
	}
	var reader jsonvalue.CharReader
	sequence, piece := slices.Clone(w.sequence), w.text[begin:]
	for len(piece) > 0 {
		for _, b := range piece {
			var r rune
			reader, r = reader.Step(b)
			if r == jsonvalue.Refused {
				return false
			} else if r != jsonvalue.Pending {
				w.at = min(w.at, begin)
				return w.rewrite(begin, jsonvalue.Spell(string(r)))
			}
		}
		if len(sequence) >= w.prompt+w.limit {
			return false
		}
		rows, err := w.score([][]int{sequence})
		if !w.check(err) {
			return true // there is nothing more to write
		}
		best := 0
		for token, logit := range rows[0][:min(len(rows[0]), w.vocabulary.Len())] {
			if logit > rows[0][best] {
				best = token
			}
		}
		sequence, piece = append(sequence, best), w.vocabulary.Piece(best)
	}
	return false
}
