package earley

import "github.com/flangeway/flangeway/internal/machine/rules"

// emitMarkup writes the bytes of a text, and a way round them for each special token that
// they spell. At each such place that is the code of a [rules.Marker].
func (c *compiler) emitMarkup(text string, next pc) pc {
	const longestSpelling, lookUpsPerElement = 64, 4
	c.namesTokens = true
	if c.vocabulary == nil {
		return c.emit(rules.Literal(text), next)
	}
	from := make([]pc, len(text)+1) // the code of the text from each offset on
	from[len(text)] = next
	for i := len(text) - 1; i >= 0 && c.err == nil; i-- {
		from[i] = c.add(opByte, from[i+1], int32(text[i]))
		if isAlphanumeric(text[i]) {
			continue
		}
		last := min(i+longestSpelling, len(text))
		c.spend((last - i) / lookUpsPerElement)
		for end := i + 1; end <= last; end++ {
			if isAlphanumeric(text[end-1]) {
				continue
			}
			if _, ok := c.vocabulary.Special(text[i:end]); ok {
				token := rules.Token{Names: []string{text[i:end]}, Optional: true}
				from[i] = c.either(from[i], c.emitToken(token, from[end]))
			}
		}
	}
	return from[0]
}

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }
