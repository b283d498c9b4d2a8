package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/flangeway/flangeway/constraint"
)

// A walk roams for up to maxRoam tokens, then heads for the end, and is given up
// after maxSteps. It is cut short after maxTime, which only very slow masks reach.
const (
	maxRoam  = 300
	maxSteps = 4000
	maxTime  = time.Second
)

var errSlow = errors.New("the masks are too slow")

// A walker writes one text under the masks. It makes a wish, such as a declared
// key or a closing bracket, and follows it token by token while the masks allow.
// When no wish is granted it takes any token that they allow.
type walker struct {
	cursor
	speller *speller
	random  *rand.Rand
	mask    constraint.Mask
	wish    string // what is left of it
	steps   int
	roam    int
	items   int // the mean length of an array, while roaming
}

func newWalker(s *speller, g *guide, random *rand.Rand) *walker {
	return &walker{
		cursor:  cursor{guide: g, place: g.placeOf(g.root)},
		speller: s,
		random:  random,
		mask:    s.NewMask(),
		roam:    10 + random.IntN(maxRoam-10),
		items:   2 + random.IntN(3)*random.IntN(6),
	}
}

// walk reports whether it came to a complete text. Its error is errSlow or the matcher's.
func (w *walker) walk(m *constraint.Matcher) (complete bool, err error) {
	for start := time.Now(); w.steps < maxSteps && !m.Done(); w.steps++ {
		if time.Since(start) > maxTime {
			return false, fmt.Errorf("%w: %d took %v", errSlow, w.steps, maxTime)
		}
		if err := m.Fill(w.mask); err != nil {
			return false, err
		}
		token := w.choose()
		if err := m.Accept(token); err != nil {
			// Not wrapped: even a limit is a fault here.
			return false, fmt.Errorf("a token of the mask is refused: %v", err)
		}
		w.write(w.speller.Piece(token))
	}
	return m.Complete(), nil
}

func (w *walker) roaming() bool    { return w.steps < w.roam }
func (w *walker) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *walker) choose() int {
	for range 12 {
		if token, ok := w.grant(); ok {
			return token
		}
		if w.wish = w.makeWish(); w.wish == "" {
			break
		}
	}
	w.wish = ""
	return drawToken(w.mask, w.random)
}

// grant returns a token that goes along with the wish, if the mask has one.
func (w *walker) grant() (token int, ok bool) {
	if len(w.wish) == 1 && w.oneIn(2) {
		joints := w.speller.joints[w.wish[0]]
		for range min(len(joints), 8) {
			if token := pick(w, joints); w.mask.Has(token) && (w.roaming() || w.oneIn(8)) {
				w.wish = ""
				return token, true
			}
		}
	}
	part := w.wish
	if w.oneIn(8) {
		part = part[:min(len(part), 1+w.random.IntN(3))]
	}
	if token, ok = w.speller.longest(part, w.mask); ok {
		w.wish = w.wish[len(w.speller.Piece(token)):]
	}
	return token, ok
}

// makeWish returns the empty string to leave the next token to chance.
func (w *walker) makeWish() string {
	if w.roaming() && w.oneIn(25) {
		return pick(w, []string{"", " ", "\n"})
	}
	switch w.phase {
	case beforeValue:
		return w.wishValue()
	case beforeKey:
		return w.wishKey()
	case afterKey:
		return ":"
	case inString, inKey:
		return w.wishText()
	case inScalar:
		if w.oneIn(3) || len(w.stack) == 0 {
			return pick(w, []string{"", "", "0", "5", ".", "e", "E-", "e+"})
		}
	}
	if w.wantsEnd() {
		return w.top().closer
	}
	return ","
}

func (w *walker) allows(text string) bool {
	_, ok := w.speller.longest(text, w.mask)
	return ok
}

// wantsEnd decides whether to close the innermost container now.
func (w *walker) wantsEnd() bool {
	if len(w.stack) == 0 || !w.allows(w.top().closer) {
		return false
	}
	if top := w.top(); w.roaming() && top.keys != nil {
		return w.oneIn(2 + 2*min(len(w.unused(top.place.declared())), 12/len(w.stack)))
	}
	return !w.roaming() || w.oneIn(w.items)
}

func (w *walker) wishValue() string {
	if len(w.stack) > 0 && w.top().keys == nil && w.wantsEnd() {
		return "]"
	}
	if len(w.stack) > 0 && w.top().first != "" && w.roaming() && w.oneIn(5) {
		return w.top().first // against uniqueItems
	}
	if seen := w.guide.values[w.key]; len(seen) > 0 && w.oneIn(3) {
		return pick(w, seen)
	}
	if w.oneIn(3) {
		if landmarks := w.place.landmarks(); len(landmarks) > 0 {
			return pick(w, landmarks)
		}
	}
	if w.roaming() && !w.oneIn(5) {
		if len(w.place.under("properties", "patternProperties", "required")) > 0 && w.allows("{") {
			return "{"
		} else if len(w.place.under("items", "prefixItems")) > 0 && w.allows("[") {
			return "["
		}
	}
	if w.oneIn(4) {
		return pick(w, oddNumbers)
	}
	starts := slices.DeleteFunc([]string{"{", "[", `"`, "true", "false", "null", fmt.Sprint(w.random.IntN(120) - 20)},
		func(start string) bool { return !w.allows(start) })
	return pick(w, starts)
}

var oddNumbers = []string{
	"0", "-0", "1", "-1", "0.0", "1.0", "0.5", "-0.001", "1e2", "1E+2", "25e-1", "1.5e1", "0e0",
	"255", "65536", "2147483648", "9007199254740993", "-9223372036854775809", "0.30000000000000004",
}

func (w *walker) wishKey() string {
	if w.wantsEnd() {
		return "}"
	}
	if key := w.pickKey(""); key != "" {
		return key
	}
	return `"`
}

// pickKey returns a quoted key that starts with prefix, or the empty string.
func (w *walker) pickKey(prefix string) string {
	keys := w.unused(w.place.required())
	switch {
	case w.roaming() && w.oneIn(12):
		return ""
	case w.roaming() && w.oneIn(12):
		keys = w.place.declared() // perhaps a second time
	case len(keys) == 0 || w.oneIn(8) || w.roaming() && !w.oneIn(4):
		keys = w.unused(w.place.declared())
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !strings.HasPrefix(`"`+key, prefix) })
	if len(keys) == 0 {
		return ""
	}
	return encode(pick(w, keys))
}

func (w *walker) unused(keys []string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return w.top().keys[key] })
}

// wishText goes on in a string or a key.
func (w *walker) wishText() string {
	written := string(w.text[w.start:])
	if w.phase == inKey {
		if rest, ok := strings.CutPrefix(w.pickKey(written), written); ok {
			return rest
		}
	}
	if !w.escaped && w.allows(`"`) && (w.oneIn(4) || !w.roaming() && !w.oneIn(4)) {
		return `"`
	}
	switch w.random.IntN(6) {
	case 0:
		return pick(w, oddCharacters)
	case 1, 2:
		return string(rune(' ' + w.random.IntN(95)))
	case 3:
		return pick(w, append(w.place.fragments(), "@", ".", ":", "-", "/"))
	}
	return ""
}

var oddCharacters = []string{
	`\n`, `\r`, `\t`, `\b`, `\f`, `\"`, `\\`, `\/`, `\u`, `\u0000`, `\u0041`, `\u0030`, `\u00e9`, `\u2028`, `\uD83D\ude00`,
	"é", "ß", "中", "😀", "٣", "\u00a0", "\u2028", "\ufeff", "\x7f",
}

// pick returns the zero value if there is nothing to pick from.
func pick[T any](w *walker, choices []T) (choice T) {
	if len(choices) > 0 {
		choice = choices[w.random.IntN(len(choices))]
	}
	return choice
}
