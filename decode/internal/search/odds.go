package search

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Scorer returns a row of logits for each sequence. The rows are only read.
type Scorer func(sequences [][]int) ([][]float32, error)

// mostRows bounds the rows that are asked for at once, each of which is as long as the vocabulary.
const mostRows = 32

// A Searcher serves one generation.
type Searcher struct {
	score      Scorer
	vocabulary *constraint.Vocabulary
	ends       []int
	mask       constraint.Mask
	known      map[string]*odds // by the Key of the sequence before them
}

// New returns a searcher that knows nothing yet.
func New(score Scorer, v *constraint.Vocabulary) *Searcher {
	return &Searcher{score, v, v.EndTokens(), v.NewMask(), map[string]*odds{}}
}

// Key returns a map key for a sequence.
func Key(sequence []int) string {
	key := make([]byte, 0, 3*len(sequence))
	for _, token := range sequence {
		key = binary.AppendUvarint(key, uint64(token))
	}
	return string(key)
}

// Note keeps what the model has said after a sequence, so that it is not asked again. It reports
// whether the model's best token is refused. A row without a best token is passed over.
func (s *Searcher) Note(sequence []int, logits []float32, allowed constraint.Mask) (overruled bool) {
	r, err := s.read(logits)
	if err != nil {
		return false
	}
	o := s.oddsOf(r, allowed)
	s.known[Key(sequence)] = o
	return o.refusedBest
}

// Forget drops what was noted, once no search will come back to it.
func (s *Searcher) Forget() { clear(s.known) }

// An ending is a way for a token to end a scalar with its first byte.
type ending int

const (
	noEnding    ending = iota
	byQuote            // of a string
	byDelimiter        // of a number or a literal: punctuation, whitespace or an end token
	endings
)

func (s *Searcher) endingOf(token int) ending {
	switch piece := s.vocabulary.Piece(token); {
	case len(piece) > 0 && piece[0] == '"':
		return byQuote
	case len(piece) > 0 && isDelimiter(piece[0]), slices.Contains(s.ends, token):
		return byDelimiter
	}
	return noEnding
}

func isDelimiter(b byte) bool { return b == ',' || b == '}' || b == ']' || jsonvalue.IsSpace(b) }

var impossible = math.Inf(-1)

// A row is logits with their softmax.
type row struct {
	logits  []float32
	wanted  int     // the best token
	logMass float64 // of all tokens, relative to the best

	// The log probability of all the tokens of each ending. Whether a value ends is one
	// question and what follows it another, so this includes tokens that the grammar refuses.
	ends [endings]float64
}

// negligible is the log probability, relative to the best token's, below which a token is
// left out of a sum. A million such tokens add up to 1e-3.
const negligible = -21

func (s *Searcher) read(logits []float32) (row, error) {
	r := row{logits: logits[:min(len(logits), s.vocabulary.Len())]}
	for token, logit := range r.logits {
		if logit != logit {
			return r, errors.New("the model gave a logit that is NaN")
		}
		if logit > r.logits[r.wanted] {
			r.wanted = token
		}
	}
	if len(r.logits) == 0 || math.IsInf(float64(r.logits[r.wanted]), -1) {
		return r, constraint.ErrDeadEnd
	}
	var sums [endings]float64
	for token := range r.logits {
		if gap := r.gap(token); gap > negligible {
			sums[s.endingOf(token)] += math.Exp(gap)
		}
	}
	r.logMass = math.Log(sums[noEnding] + sums[byQuote] + sums[byDelimiter])
	for e, sum := range sums {
		r.ends[e] = max(math.Log(sum), negligible) - r.logMass
	}
	return r, nil
}

// gap returns how far a token's logit lies below the best.
func (r *row) gap(token int) float64 {
	switch best := r.logits[r.wanted]; {
	case token >= len(r.logits):
		return impossible
	case r.logits[token] == best:
		return 0 // also where both are infinite and have no difference
	default:
		return float64(r.logits[token]) - float64(best)
	}
}

func (r *row) logProb(token int) float64 { return r.gap(token) - r.logMass }

// eachRow asks for the rows after some sequences, a few at a time.
func (s *Searcher) eachRow(sequences [][]int, use func(i int, r row) error) error {
	for from := 0; from < len(sequences); from += mostRows {
		rows, err := s.score(sequences[from:min(from+mostRows, len(sequences))])
		if err != nil {
			return err
		}
		for i, logits := range rows {
			r, err := s.read(logits)
			if err == nil {
				err = use(from+i, r)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// odds are what is kept of a row, under the mask of its place.
type odds struct {
	best    []option // the likeliest allowed tokens, best first
	allowed float64  // the log probability of all allowed tokens
	ends    [endings]option

	refusedBest bool   // the best token of all is not allowed
	bestEnding  ending // of that token
}

// An option is a token with its log probability. For an ending it is the best allowed token,
// or noToken, with the log probability of the whole ending.
type option struct {
	token   int
	logProb float64
}

const (
	noToken     = -1
	mostOptions = 12
)

func (s *Searcher) oddsOf(r row, allowed constraint.Mask) *odds {
	o := &odds{refusedBest: !allowed.Has(r.wanted), bestEnding: s.endingOf(r.wanted)}
	for e := range o.ends {
		o.ends[e] = option{noToken, r.ends[e]}
	}
	sum := 0.0
	for token := range allowed.All {
		logProb := r.logProb(token)
		if logProb == impossible {
			continue
		}
		if logProb > negligible {
			sum += math.Exp(logProb)
		}
		if end := &o.ends[s.endingOf(token)]; end.token == noToken || r.logits[token] > r.logits[end.token] {
			end.token = token
		}
		at := len(o.best)
		for at > 0 && o.best[at-1].logProb < logProb {
			at--
		}
		if at < mostOptions {
			o.best = slices.Insert(o.best[:min(len(o.best), mostOptions-1)], at, option{token, logProb})
		}
	}
	o.allowed = math.Log(sum)
	return o
}

func (o *odds) find(token int) (logProb float64, ok bool) {
	i := slices.IndexFunc(o.best, func(c option) bool { return c.token == token })
	if i < 0 {
		return impossible, false
	}
	return o.best[i].logProb, true
}

// amongAllowed returns an allowed token's log probability, given that an allowed one comes.
func (o *odds) amongAllowed(logProb float64) float64 {
	if logProb >= o.allowed { // which leaves out the negligible
		return 0
	}
	return logProb - o.allowed
}

func logAdd(a, b float64) float64 {
	if max(a, b) == impossible {
		return impossible
	}
	return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
}
