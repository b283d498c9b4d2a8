package conformance

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// Masks are compared under so many schemas, at about so many steps of each.
const oracleSample, oracleSteps = 300, 5

// leastMasks is the floor for a full sample. It allows for the schemas that have no instance,
// and for the instances that are short or are soon refused.
const leastMasks = 800

type namedVocabulary struct {
	name string
	*constraint.Vocabulary
}

// checkMasks compares masks with the naive oracle, at random steps of real instances.
func checkMasks(cases []corpus.Case, vocabularies []namedVocabulary, seed uint64) *report {
	cases = corpus.Sample(cases, oracleSample, seed)
	r := &report{
		title:   "Masks against the oracle",
		input:   fmt.Sprintf("%s, seed %d", corpus.Digest(cases), seed),
		columns: []column{{"masks", either}, {"different", lower}},
	}
	for _, v := range vocabularies {
		s, masks, different := newSpeller(v.Vocabulary), 0, 0
		for _, c := range mapCases(cases, func(c corpus.Case) comparison { return compareMasks(c, s, seed) }) {
			masks, different = masks+c.masks, different+len(c.misses)
			r.misses = append(r.misses, c.misses...)
		}
		r.rows = append(r.rows, row{v.name, []int{masks, different}})
		r.require(different == 0, "masks, %s: %d differ from the oracle's", v.name, different)
		r.require(len(cases) < oracleSample || masks >= leastMasks, "masks, %s: only %d were compared", v.name, masks)
	}
	return r
}

type comparison struct {
	masks  int
	misses []string
}

func compareMasks(c corpus.Case, s *speller, seed uint64) (result comparison) {
	g, err := grammar.JSONSchema([]byte(c.Schema))
	if err != nil || len(c.Instances) == 0 {
		return result
	}
	con, err := constraint.New(g, s.Vocabulary)
	if err != nil {
		return comparison{misses: []string{fmt.Sprintf("masks: %s: %v", c.Name, err)}}
	}
	hash := fnv.New64a()
	hash.Write([]byte(c.Name))
	random := rand.New(rand.NewPCG(seed, hash.Sum64()))
	text := pickFrom(random, c.Instances).In(corpus.Spaced)
	for m, mask, at := con.Start(), s.NewMask(), 0; at < len(text) && m.Fill(mask) == nil; {
		token, ok := s.longest(text[at:], mask)
		if !ok {
			break
		}
		size := len(s.Piece(token))
		if random.IntN(len(text)) < oracleSteps*size {
			if result.masks++; !slices.Equal(slices.Collect(mask.All), fixture.NaiveMask(g, s.Vocabulary, text[:at])) {
				result.misses = append(result.misses, fmt.Sprintf("masks: %s: DIFFERENT after %s", c.Name, brief(text[:at])))
			}
		}
		if at += size; m.Accept(token) != nil {
			result.misses = append(result.misses, fmt.Sprintf("masks: %s: token %d of the mask is refused", c.Name, token))
			break
		}
	}
	return result
}

func pickFrom[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
