package decode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A writer makes a typed answer. It reads the JSON of a generation by recursive descent, and
// the generation writes just enough to stay ahead of it. So the model drafts each value, and
// the writer then weighs it, and may go back and put another in its place:
//
//   - writer_scalar.go rates a value, searches for a better one, and asks whether it is stated;
//   - writer_choice.go chooses among labels;
//   - writer_object.go leaves members out, and writer_quotes.go gives out their quotations;
//   - writer_text.go has the means to read and to change the text;
//   - writer_escape.go writes the character where the model wants a needless escape.
//
// After an error the text has no more bytes, so that every method comes to its end, and the
// generation keeps the error.
type writer struct {
	*generation
	question *typed.Question
	model    Model
	score    search.Scorer
	search   *search.Searcher

	at     int         // how far the text has been read
	final  int         // how much of it will stay as it is
	values []readValue // those that have ended, in that order

	overruled bool // since the last scalar ended, the grammar has refused the model's best token

	state machine.State // of the first fed bytes; see stateAt
	fed   int
}

type readValue struct {
	pointer    string
	end        int
	isScalar   bool
	confidence float64
}

// A position is where a value stands in the answer.
type position struct {
	pointer  string
	opening  string // the text that leads to it, without the values before it
	optional bool   // it could be left out, alone or with a container around it
	inArray  bool
}

func (p position) member(indent, spelled string, optional bool) position {
	pointer := p.pointer + "/" + jsonvalue.PointerToken(contentOf(spelled))
	return position{pointer, p.opening + "{" + indent + spelled + ":", p.optional || optional, p.inArray}
}

func (p position) item(i int) position {
	return position{p.pointer + "/" + strconv.Itoa(i), p.opening + "[", p.optional, true}
}

// A verdict says whether the source bears a value out. A container has the greatest of its values'.
type verdict int

const (
	empty    verdict = iota // it says nothing, as null and [] do
	unstated                // it should be left out, if it can be
	stated
)

func newWriter(g *generation, q *typed.Question, model Model, score search.Scorer) *writer {
	w := &writer{generation: g, question: q, model: model}
	w.score = func(sequences [][]int) ([][]float32, error) {
		g.steps++
		return score(sequences)
	}
	if g.err == nil {
		w.search = search.New(w.score, g.vocabulary)
	}
	return w
}

func (w *writer) write() (Result, error) {
	if w.question.IsJSON {
		w.value(position{})
	}
	for !w.isOver() {
		w.more()
		w.search.Forget()
	}
	return w.result()
}

// check reports whether the writer can go on, and keeps the first error.
func (w *writer) check(err error) bool {
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("decode: %w", err)
	}
	return w.err == nil
}

// revises reports whether values are weighed, and not only rated. A sample must stay one, and
// a text that the limit has shortened has no room to change.
func (w *writer) revises() bool { return w.Temperature == 0 && !w.cutShort }

const spaces = " \t\r\n"

// value reads the value that comes next.
func (w *writer) value(p position) (v verdict) {
	from := w.at
	w.skip(spaces)
	if w.err == nil {
		p.opening += string(w.text[from:w.at])
	}
	switch w.peek() {
	case 0:
		return empty
	case '{':
		v = w.object(p)
	case '[':
		v = w.array(p)
	default:
		return w.scalar(p)
	}
	w.values = append(w.values, readValue{pointer: p.pointer, end: w.at})
	w.settle(v)
	return v
}

// settle makes the text final up to the value that has just ended, if that is stated. Nothing
// around such a value is left out. After any other, its container may still go as a whole.
func (w *writer) settle(v verdict) {
	if v == stated && w.err == nil {
		w.final = w.at
	}
}

// array reads an array. A list of quotations ends where the model runs out of them: at one that
// is not stated, or that it has given as often as the source has it.
func (w *writer) array(p position) (all verdict) {
	w.at++
	given, indent := map[string]int{}, ""
	for i := 0; ; i++ {
		end := w.at
		w.skip(spaces + ",")
		if b := w.peek(); b == ']' || b == 0 {
			break
		}
		item, begin := p.item(i), w.at
		if i == 0 {
			indent = string(w.text[end:begin])
		}
		item.opening += indent
		item.optional = item.optional || w.slotAt(begin).Quoted && w.takes(end, "]")
		isQuoted := w.slotAt(begin).Quoted && w.peek() == '"'
		final := w.final
		v := w.value(item)
		if isQuoted && w.err == nil {
			text := contentOf(string(w.text[begin:w.at]))
			given[text]++
			if len(w.question.Occurrences(text, given[text])) < given[text] {
				v, w.final = unstated, final
			}
			if v == unstated && w.revises() && w.rewrite(end, "]") {
				w.goBack(end)
				all = max(all, unstated)
				break
			}
		}
		all = max(all, v)
	}
	w.at++
	return all
}

// goBack returns to an earlier place of the text, to read on from there.
func (w *writer) goBack(to int) {
	w.at = to
	for len(w.values) > 0 && w.values[len(w.values)-1].end > to {
		w.values = w.values[:len(w.values)-1]
	}
}

func (w *writer) confidence() map[string]float64 {
	all := map[string]float64{}
	for _, v := range w.values {
		if v.isScalar {
			all[v.pointer] = v.confidence
		}
	}
	return all
}

// pointersUpTo returns those of the values that have ended by an offset.
func (w *writer) pointersUpTo(offset int) map[string]bool {
	all := map[string]bool{}
	for _, v := range w.values {
		if v.end <= offset {
			all[v.pointer] = true
		}
	}
	return all
}

// contentOf returns what a scalar says: a string's characters, or any other's spelling.
func contentOf(spelled string) string {
	inside, isString := strings.CutPrefix(spelled, `"`)
	if !isString {
		return spelled
	}
	return string(slices.Collect(jsonvalue.Chars([]byte(inside))))
}
