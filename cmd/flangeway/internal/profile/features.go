package profile

import (
	"crypto/sha256"
	"math"
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile/hotelling"
)

// features describes two configurations' outputs for one prompt. It looks only at
// texts: tokens and log-probabilities change with the model and with forcing, even
// where the texts do not. Nor does it look at who wrote a text, which would spoil
// the permutation test.
func features(a, b []Output) hotelling.Block {
	all := slices.Concat(a, b)
	counts := pairCounts{}
	for _, o := range all {
		counts.add(o.Text)
	}
	rows := make([][]float64, len(all))
	for i, o := range all {
		rows[i] = []float64{
			indicator(o.Valid),
			indicator(o.Right),
			math.Log1p(float64(len(o.Text))),
			shareOf(o.Text, unicode.IsDigit),
			shareOf(o.Text, unicode.IsSpace),
			counts.rarity(o.Text),                     // sees a change in variety
			float64(sha256.Sum256([]byte(o.Text))[0]), // sees a shift between texts of one shape
		}
	}
	return hotelling.Block{A: rows[:len(a)], B: rows[len(a):]}
}

// pairCounts says how often each pair of neighbouring bytes occurs in some texts.
// Whole texts would not do, since long ones are never repeated.
type pairCounts map[string]int

func (c pairCounts) add(text string) {
	for i := range len(text) - 1 {
		c[text[i:i+2]]++
	}
}

// rarity is high for a text that has little in common with the others.
func (c pairCounts) rarity(text string) (mean float64) {
	for i := range len(text) - 1 {
		mean += 1 / float64(c[text[i:i+2]]*(len(text)-1))
	}
	return mean
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func shareOf(text string, is func(rune) bool) float64 {
	var found, all float64
	for _, r := range text {
		found, all = found+indicator(is(r)), all+1
	}
	return found / max(all, 1)
}
