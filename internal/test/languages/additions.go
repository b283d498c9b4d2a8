package languages

import (
	"fmt"
	"strings"
)

// These use what llguidance adds to Lark.

// notes is free text up to a marker, and then words that are no keywords.
func notes() Language {
	const source = `start: (note words "\n")+
note[suffix=" =>"]: /.*/
words: (" " WORD)+
WORD: /[^ \n]+/ & ~/TODO|FIXME/`
	a := newAuthor(english)
	return Language{"lazy-and-not", Lark, source, a.texts(8, 1000, "$sentence => $sentence\n", "")}
}

// excerpts is runs of the words of one text, under headings that come once each in any order.
func excerpts() Language {
	const headings = 8
	a := newAuthor(english)
	text := a.texts(1, 3000, "$sentence", " ")[0]
	source := fmt.Sprintf("start: \"#\" list::0\nEXCERPT: %%regex {\"substring_words\": %q}\nlist::_: \"\" %%if is_ones([0:%d])", text, headings)
	for i := range headings {
		source += fmt.Sprintf("\n| \"\\nPart %d: \" EXCERPT list::set_bit(%[1]d) %%if bit_clear(%[1]d)", i)
	}
	words, texts := strings.Fields(text), make([]string, 8)
	for i := range texts {
		texts[i] = "#"
		for _, heading := range a.Perm(headings) {
			from := a.IntN(len(words) - 30)
			texts[i] += fmt.Sprintf("\nPart %d: %s", heading, strings.Join(words[from:from+10+a.IntN(20)], " "))
		}
	}
	return Language{"substring-parametric", Lark, source, texts}
}
