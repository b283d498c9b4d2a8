package toolform

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// What a template is given to write. No text of a template's own is like these.
const (
	SampleWords, SampleThought = "Qzwords", "Qzthought"
	// The keys are in order, since some templates sort them. The last string shows whether a template escapes any.
	sampleArguments = `{"qza": "Qzfirst", "qzb": 7314, "qzc": true, "qzd": null, "qze": [7315], "qzf": {"qzg": 7316}, "qzh": "Qz<\nlast"}`
)

// SampleCalls are the calls of a [Sample].
var SampleCalls = []Call{
	{"qzone", json.RawMessage(sampleArguments), "QzCallOne"},
	{"qztwo", json.RawMessage(sampleArguments), "QzCallTwo"},
}

// A Sample is what a chat template writes after the user's words. A text that it refuses to write is empty.
type Sample struct {
	Source  string // the template
	Prompt  string // for the model to go on from
	Words   string // a reply that is SampleWords
	Call    string // one that is the first of SampleCalls
	Calls   string // one that is both
	Thought string // as Call, after SampleThought
}

// Derive finds the form of a sample. If it cannot, the form is ours, but knows the template's way to think.
func Derive(s Sample) (f Form, found bool) {
	thought := thoughtIn(s.Source + s.Prompt)
	header := commonPrefix(s.Prompt, s.Words)
	if s.Call != "" {
		header = commonPrefix(header, s.Call)
	}
	turn := func(text string) string { return thought.withoutEmpty(strings.TrimPrefix(text, header)) }
	if f, found = deriveCalls(turn(s.Words), turn(s.Call), turn(s.Calls)); !found {
		f = Default
	} else if thought == (Block{}) {
		thought = thoughtBefore(turn(s.Call), turn(s.Thought))
	}
	if thought != (Block{}) && f.Thought.Close == "" {
		f.Thought = Thought{thought, Unopened, -1}
	}
	f.Native = found
	return f, found
}

var thoughtEnd = regexp.MustCompile(`</[\w:]*think[\w:]*>|\[/THINK\]`)

// thoughtIn looks at a template's source, because most leave the thoughts of past turns out.
func thoughtIn(source string) Block {
	if end := thoughtEnd.FindString(source); end != "" {
		return Block{Open: rules.Opener(end), Close: end}
	}
	if cohere := (Block{Open: "<|START_THINKING|>", Close: "<|END_THINKING|>"}); strings.Contains(source, cohere.Close) {
		return cohere
	}
	return Block{}
}

func thoughtBefore(call, withThought string) Block {
	open, rest, _ := strings.Cut(withThought, SampleThought)
	end, endsAsCall := strings.CutSuffix(rest, call)
	close := leadingTag.FindString(trim(end))
	if !endsAsCall || close == "" || trim(open) == "" {
		return Block{}
	}
	return Block{trim(open), close, trim(end)[len(close):]}
}

// withoutEmpty drops the markers that a template writes where a model did not think.
func (b Block) withoutEmpty(turn string) string {
	for _, marker := range []string{b.Open, b.Close} {
		if rest, found := strings.CutPrefix(strings.TrimLeft(turn, spaceChars), marker); found && marker != "" {
			turn = strings.TrimLeft(rest, spaceChars)
		}
	}
	return turn
}

// After returns the thought as a prompt leaves it.
func (t Thought) After(prompt string) Thought {
	switch end := strings.TrimRight(prompt, spaceChars); {
	case t.Close == "":
	case strings.HasSuffix(end, t.Open):
		t.State = Opened
	case strings.HasSuffix(end, t.Close):
		t.State = Closed
	}
	return t
}

var (
	leadingTag = regexp.MustCompile(`^(?:` + tag + `)`)
	lastTag    = regexp.MustCompile(`(?:` + tag + `)\s*$`)
	callNumber = regexp.MustCompile(`\b[012]\b`)
)

func deriveCalls(words, call, calls string) (f Form, found bool) {
	f = Form{Name: "template", Single: !strings.Contains(calls, SampleCalls[1].Name), Result: plainResult}
	if f.Single {
		calls = call
	}
	var spelled string
	if f.Style, spelled = deriveArguments(calls); spelled == "" {
		return Form{}, false
	}
	replacements := []string{spelled, string(argumentsSlot)}
	for _, c := range SampleCalls {
		replacements = append(replacements, c.Name, string(nameSlot), c.ID, string(idSlot))
	}
	calls = strings.NewReplacer(replacements...).Replace(calls)
	calls = callNumber.ReplaceAllLiteralString(calls, string(indexSlot))

	opening, ending, _ := strings.Cut(words, SampleWords)
	calls, closing := withoutEnding(calls, ending)
	if f.Answer.Open = trim(opening); f.Answer.Open != "" {
		f.Answer.Close = leadingTag.FindString(closing)
	}
	if !f.divide(calls) {
		return Form{}, false
	}
	f = f.recognized()
	return f, f.isUsable(ending)
}

// withoutEnding takes the end of the turn off the calls. That is the end token, at which a model is stopped, and
// what the template writes after it. It also returns what the ending of a turn in words has before that.
func withoutEnding(calls, ending string) (_, closing string) {
	slots := slotPattern.FindAllStringIndex(calls, -1)
	tail := slots[len(slots)-1][1]
	for parts := atoms(trim(ending)); len(parts) > 0; parts = parts[1:] {
		if at := strings.Index(calls[tail:], strings.Join(parts, "")); at >= 0 {
			return calls[:tail+at], closing
		}
		closing += parts[0]
	}
	if trim(ending) == "" && !strings.Contains(lastTag.FindString(calls), "eos") {
		return calls, ""
	}
	return lastTag.ReplaceAllString(calls, ""), "" // calls have an end token of their own
}

// divide finds in one or two calls what belongs to each, and what to the list of them.
func (f *Form) divide(text string) bool {
	at := slotPattern.FindAllStringIndex(text, -1)
	head, tail := text[:at[0][0]], text[at[len(at)-1][1]:]
	if f.Single {
		f.Calls = []string{strings.TrimRight(text, spaceChars)}
		return true
	}
	if len(at)%2 != 0 {
		return false
	}
	firstEnd, secondStart := at[len(at)/2-1][1], at[len(at)/2][0]
	core, between := text[len(head):firstEnd], text[firstEnd:secondStart]
	if core != text[secondStart:len(text)-len(tail)] {
		return false
	}
	end := strings.TrimRight(commonPrefix(between, tail), spaceChars)
	start := strings.TrimLeft(commonSuffix(head, between[len(end):]), spaceChars)
	f.Open, f.Close = strings.TrimSuffix(head, start), strings.TrimRight(tail[len(end):], spaceChars)
	f.Calls, f.Separator = []string{start + core + end}, between[len(end):len(between)-len(start)]
	return true
}

// recognized adds what is known of a form's family, if it has one. The template's own spacing stays.
func (f Form) recognized() Form {
	same := func(a, b string) bool { return withoutSpace(a) == withoutSpace(b) }
	for _, k := range known {
		at := slices.IndexFunc(k.Calls, func(call string) bool { return same(call, f.Calls[0]) })
		if at < 0 || !same(k.Open, f.Open) || !same(k.Close, f.Close) || (k.Style == nil) != (f.Style == nil) {
			continue
		}
		hasID := strings.Contains(f.Calls[0], string(idSlot))
		k.Calls = slices.Clone(k.Calls)
		k.Calls[at] = f.Calls[0]
		k.Calls = slices.DeleteFunc(k.Calls, func(call string) bool { return !hasID && strings.Contains(call, string(idSlot)) })
		k.Open, k.Separator, k.Close, k.Single, k.Style, k.ListOnlyIfParallel = f.Open, f.Separator, f.Close, f.Single, f.Style, false
		return k
	}
	return f
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// isUsable reports whether a model can be held to a form, and its calls can be told from words.
func (f Form) isUsable(ending string) bool {
	call := f.Calls[0]
	all := f.Open + call + f.Separator + f.Close + f.Answer.Open
	name, spelled := strings.Index(call, string(nameSlot)), strings.Index(call, string(argumentsSlot))
	if name < 0 || spelled < name || strings.Count(all, string(argumentsSlot)) != 1 || !isMarkup(all) {
		return false
	}
	switch trigger := f.layout().trigger; {
	case f.Answer.Open != "":
		return !strings.HasPrefix(trim(f.Open+call), f.Answer.Open)
	case trigger == "":
		return startsAsJSON(f.Open + call)
	case strings.HasPrefix(trim(ending), trigger):
		return false // the model would be stopped there
	default:
		// Words could hold one that is not markup, and could end in the start of one that overlaps itself.
		return strings.ContainsAny(trigger, "<[") && arguments.Overlap(trigger[1:], trigger) == 0 && rules.CheckMarker(trigger) == nil
	}
}

// isMarkup reports whether a text can be all the markers of a form: it is short, and holds nothing of the sample's.
func isMarkup(text string) bool {
	return len(text) <= 2*rules.LongestMarker && utf8.ValidString(text) && !strings.Contains(text, "qz")
}

var atomPattern = regexp.MustCompile(`(?s)` + tag + `|` + slots + `|\w+|.`)

// atoms splits a text where two texts may part: not within a word or a special token.
func atoms(text string) []string { return atomPattern.FindAllString(text, -1) }

func commonPrefix(a, b string) string {
	x, y, n := atoms(a), atoms(b), 0
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return strings.Join(x[:n], "")
}

func commonSuffix(a, b string) string {
	x, y, n := atoms(a), atoms(b), 0
	for n < min(len(x), len(y)) && x[len(x)-1-n] == y[len(y)-1-n] {
		n++
	}
	return strings.Join(x[len(x)-n:], "")
}
