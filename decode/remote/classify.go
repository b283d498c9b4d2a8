package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A server shows the likeliest tokens at each step of the one text that it writes. So a label gets
// the probability of the token by which it leaves that text, among the tokens that begin some label.
// Where several labels leave by one token, the model is asked again to choose among those.
const (
	topTokens    = 20   // the most that OpenAI and Ollama show
	mostAskings  = 8    // for one call of Classify
	leastToShare = 0.01 // the labels of a less likely token share it evenly
)

// A weighing is a call of [decode.Classify].
type weighing struct {
	server  *Server
	request decode.Request
	labels  []string // as JSON strings
	shares  []float64
	askings int
}

// A group is some labels, by their indexes, with the probability that they have together.
type group struct {
	labels []int
	mass   float64
}

func (b backend) Classify(ctx context.Context, r decode.Request, labels []string) ([]float64, error) {
	w := weighing{server: b.server, request: r, labels: labels, shares: make([]float64, len(labels))}
	all := group{mass: 1}
	for i := range labels {
		all.labels = append(all.labels, i)
	}
	for open := []group{all}; len(open) > 0; {
		slices.SortStableFunc(open, func(a, b group) int { return cmp.Compare(b.mass, a.mass) })
		g := open[0]
		if open = open[1:]; w.askings > 0 && (len(g.labels) == 1 || g.mass < leastToShare || w.askings == mostAskings) {
			for _, i := range g.labels {
				w.shares[i] += g.mass / float64(len(g.labels))
			}
			continue
		}
		parts, err := w.divide(ctx, g)
		if err != nil {
			return nil, err
		}
		open = append(open, parts...)
	}
	return w.shares, nil
}

// labelStart ends where the label's string begins.
var labelStart = regexp.MustCompile(`"label"\s*:\s*"`)

// divide has the model choose among a group, and returns the smaller groups that its tokens show.
func (w *weighing) divide(ctx context.Context, g group) (parts []group, err error) {
	chosen, tokens, err := w.ask(ctx, g.labels)
	if err != nil || len(g.labels) == 1 {
		return []group{g}, err
	}
	var all strings.Builder
	for _, t := range tokens {
		all.WriteString(t.text())
	}
	// The tokens may be those of the reasoning too, so the last label is the answer.
	text := all.String()
	starts := labelStart.FindAllStringIndex(text, -1)
	if starts == nil {
		return nil, unsupportedf("remote: the server gave no probabilities, which Classify needs; Ask can choose from an enum")
	}
	quote, at := starts[len(starts)-1][1]-1, 0
	for _, t := range tokens {
		before := text[:at]
		if at += len(t.text()); at <= quote+1 {
			continue
		}
		own := w.startingWith(g.labels, text[quote:at])
		if len(g.labels) == 1 || !slices.Contains(own, chosen) { // the server may spell a character otherwise
			break
		}
		var rivals []group
		g, rivals = w.step(g, own, t, before, text[:quote+1])
		parts = append(parts, rivals...)
	}
	return append(parts, group{[]int{chosen}, g.mass}), nil
}

// step divides a group at one token: into the labels that go on with it, and those that each of its
// rivals would begin. before is the text up to the token, and opening the text up to the label's first character.
func (w *weighing) step(g group, own []int, t token, before, opening string) (_ group, rivals []group) {
	kept := group{own, t.probability()}
	total := kept.mass
	for _, rival := range t.Rivals {
		text := before + rival.text()
		if rival.text() == t.text() || len(text) <= len(opening) || !strings.HasPrefix(text, opening) {
			continue
		}
		switch labels := w.startingWith(g.labels, text[len(opening)-1:]); {
		case slices.Equal(labels, own): // it is only another way to cut the text
			kept.mass += rival.probability()
		case labels == nil, len(labels) == len(g.labels): // it says nothing of the choice
			continue
		default:
			rivals = append(rivals, group{labels, rival.probability()})
		}
		total += rival.probability()
	}
	if total == 0 {
		return group{own, g.mass}, nil
	}
	for i := range rivals {
		rivals[i].mass *= g.mass / total
	}
	return group{own, kept.mass * g.mass / total}, rivals
}

// startingWith returns those of some labels that a text begins, or holds whole.
func (w *weighing) startingWith(labels []int, text string) (found []int) {
	for _, i := range labels {
		if strings.HasPrefix(w.labels[i], text) || strings.HasPrefix(text, w.labels[i]) {
			found = append(found, i)
		}
	}
	return found
}

// ask returns the one of some labels that the model chooses, and the tokens of its answer.
func (w *weighing) ask(ctx context.Context, labels []int) (chosen int, _ []token, err error) {
	var spelled []string
	for _, i := range labels {
		spelled = append(spelled, w.labels[i])
	}
	r := w.request
	if r.Grammar, err = grammar.JSONSchema(typed.LabelSchema(spelled)); err != nil {
		return 0, nil, err
	}
	g, err := newGeneration(w.server, r)
	if err != nil {
		return 0, nil, err
	}
	if g.constraint["logprobs"] = topTokens; g.prompt.isChat() {
		g.constraint["logprobs"], g.constraint["top_logprobs"] = true, topTokens
	}
	w.askings++
	result, err := g.generate(ctx)
	if err != nil {
		return 0, nil, err
	}
	var answer struct{ Label string }
	if err := json.Unmarshal([]byte(result.Text), &answer); err != nil {
		return 0, nil, fmt.Errorf("remote: %w", err)
	}
	return slices.Index(w.labels, jsonvalue.Quote(answer.Label)), g.tokens, nil
}
