package languages

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Counted returns grammars that bound prose by counted repeats, and those that no peer is measured
// on, each with the texts of 400 requests.
func Counted() []Language {
	const sentences, words, label = `(.{1,200}[.!?] ?){1,5}`, `(\S+\s*){1,200}`, `[\p{L}\p{N} .,'-]{1,500}`
	prose := newAuthor(prosePhrases)
	paragraphs := prose.texts(400, 0, "$paragraph", "")
	long := prose.texts(400, 300, "$sentence", " ")
	return []Language{
		pattern("sentences-pattern", sentences, paragraphs),
		{"sentences-regexp", Regexp, sentences, paragraphs},
		{"sentences-gbnf", GBNF, `root ::= sentence{1,5}` + "\n" + `sentence ::= [^\n]{1,200} [.!?] " "?`, paragraphs},
		pattern("words-pattern", words, long),
		{"words-lark", Lark, `start: /\w{1,30}( \w{1,30}){0,99}/`, without(`[^\w ]`, long)},
		{"line-gbnf", GBNF, `root ::= [^\n]{1,80} " " [^\n]{1,200} "."`, prose.texts(400, 0, "$sentence Then $remark.", "")},
		pattern("letters-pattern", label, without(`[^\pL\pN .,'-]`, long)),
		{"letters-regexp", Regexp, label, without(`[^\pL\pN .,'-]`, long)},
		lookarounds(long),
		taggedCalls("json", jsonvalue.WriteSpaced),
		taggedCalls("qwen_xml", asParameters),
	}
}

var prosePhrases = phrasebook{
	"paragraph": {"$sentence $sentence", "$sentence $sentence $sentence", "$sentence $sentence $sentence $sentence Well, $remark."},
}

// pattern returns the schema of the strings that match as a whole.
func pattern(name, source string, texts []string) Language {
	l := Language{Name: name, Source: `{"type": "string", "pattern": ` + strconv.Quote("^"+source+"$") + `}`}
	for _, text := range texts {
		l.Texts = append(l.Texts, strconv.Quote(text))
	}
	return l
}

// without drops the characters of a class, and the spaces that are then left over.
func without(class string, texts []string) (kept []string) {
	dropped := regexp.MustCompile(class)
	for _, text := range texts {
		kept = append(kept, strings.Join(strings.Fields(dropped.ReplaceAllString(text, "")), " "))
	}
	return kept
}
