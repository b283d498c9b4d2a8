package engines

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Doubt is a number of a spec that its question does not give. The model may have converted
// a unit or known a fact, or it may have copied an example's number.
type Doubt struct {
	Param  string `json:"param"`
	Reason string `json:"reason"`
}

// String gives the parameter and the reason: "mass_msun is 2.5, but the question says 2.5 million".
func (d Doubt) String() string { return d.Param + " " + d.Reason }

// doubtsAbout compares a spec's numbers with its question's. The op is nil for a meta sim.
func doubtsAbout(question string, spec Spec, op *Op) (doubts []Doubt) {
	if op == nil {
		return nil
	}
	given := numbersIn(question)
	for _, p := range op.Params {
		x, ok := spec.Args[p.Name]
		if !ok || slices.ContainsFunc(given, func(n number) bool { return isClose(n.value, x) }) {
			continue
		}
		isDefault := p.Default != nil && x == *p.Default
		switch i := slices.IndexFunc(given, func(n number) bool { return isClose(n.unscaled, x) }); {
		case isDefault:
		case i >= 0:
			doubts = append(doubts, Doubt{p.Name, fmt.Sprintf("is %v, but the question says %s", x, given[i].text)})
		default:
			doubts = append(doubts, Doubt{p.Name, fmt.Sprintf("is %v, which the question does not give", x)})
		}
	}
	return doubts
}

// isClose reports whether a number is x but for rounding. The number may be infinite.
func isClose(number, x float64) bool { return math.Abs(number-x) <= 1e-9*math.Abs(x) }

// A number is one as a question writes it.
type number struct {
	text            string
	value, unscaled float64 // of "2.5 million": 2,500,000 and 2.5
}

var (
	smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	otherNumbers = map[string]float64{"half": 0.5, "twice": 2, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
	scales       = map[string]float64{"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}

	// Digits or a word, then a power of ten or words of scale. A word with digits, such as M87, is no number.
	numberPattern = regexp.MustCompile(`(?i)(?:([-−]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)|(\pL[\pL\d]*))` +
		`(?:(\s*[x×*]\s*10)?\s*\^\s*([-−]?\d+))?((?:[\s-]+(?:hundred|thousand|[mb]illion|trillion)\b)*)`)
)

func numbersIn(question string) (all []number) {
	parse := func(digits string) float64 {
		x, _ := strconv.ParseFloat(strings.NewReplacer(",", "", "−", "-").Replace(digits), 64) // an overflow gives an infinity
		return x
	}
	for _, match := range numberPattern.FindAllStringSubmatch(question, -1) {
		digits, word, timesTen, power, scale := match[1], strings.ToLower(match[2]), match[3], match[4], strings.ToLower(match[5])
		n := number{text: match[0], unscaled: parse(digits)}
		switch small := slices.Index(smallNumbers, word); {
		case word == "":
		case small >= 0:
			n.unscaled = float64(small)
		case otherNumbers[word] != 0:
			n.unscaled = otherNumbers[word]
		case scale != "": // as in "a million"
			n.unscaled = 1
		default:
			continue
		}
		n.value = n.unscaled
		if timesTen != "" {
			n.value *= math.Pow(10, parse(power))
		} else if power != "" {
			n.value = math.Pow(n.value, parse(power))
		}
		for _, word := range wordPattern.FindAllString(scale, -1) {
			n.value *= scales[word]
		}
		all = append(all, n)
	}
	return all
}
