package engines

import (
	"regexp"
	"strconv"
	"strings"
)

// A term is something that two questions can have in common.
type term struct {
	kind termKind
	text string
}

type termKind int

const (
	wordTerm  termKind = iota
	unitTerm           // the word after a number
	countTerm          // how many numbers there are
)

// terms returns a question's terms, each once.
func terms(question string) []term {
	given := quantities(question)
	all := append(words(question), term{countTerm, strconv.Itoa(len(given))})
	for _, q := range given {
		all = append(all, term{unitTerm, q.unit})
	}
	var found []term
	seen := map[term]bool{}
	for _, t := range all {
		if !seen[t] {
			found, seen[t] = append(found, t), true
		}
	}
	return found
}

var (
	wordPattern = regexp.MustCompile(`\pL+`)
	// The first alternative passes over names with digits, such as H0 and M87.
	quantityPattern = regexp.MustCompile(`\pL[\pL\d]*|(-?\d+(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?)[ -]?(\pL[\pL\d]*)?`)
)

func words(text string) []term {
	var found []term
	for _, w := range wordPattern.FindAllString(text, -1) {
		found = append(found, term{wordTerm, stem(w)})
	}
	return found
}

// A quantity is a number in a question, with the stem of the word that follows it, if any.
type quantity struct {
	number float64
	unit   string
}

func quantities(question string) []quantity {
	var found []quantity
	for _, match := range quantityPattern.FindAllStringSubmatch(question, -1) {
		if number, err := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64); err == nil {
			found = append(found, quantity{number, stem(match[2])})
		}
	}
	return found
}

const stemLength = 6 // "evaporate" and "evaporation" are one term

func stem(word string) string {
	letters := []rune(strings.TrimSuffix(strings.ToLower(word), "s"))
	return string(letters[:min(len(letters), stemLength)])
}
