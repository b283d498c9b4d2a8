package trace

import (
	"fmt"
	"strconv"
)

// A shade is a range of the probability that the grammar removed. page.css has its colour.
type shade struct {
	Class, Name string
	from        float64
}

// The scale is finer at its ends, where 90% and 99.9% tell different stories.
var scale = []shade{
	{"s0", "under 1%", 0},
	{"s1", "1–10%", 0.01},
	{"s2", "10–50%", 0.1},
	{"s3", "50–90%", 0.5},
	{"s4", "90–99%", 0.9},
	{"s5", "99% or more", 0.99},
}

func shadeOf(removed float64) shade {
	i := len(scale) - 1
	for i > 0 && removed < scale[i].from {
		i--
	}
	return scale[i]
}

// percent never rounds a probability to none or all.
func percent(p float64) string {
	switch {
	case p == 0:
		return "0%"
	case p < 0.001:
		return "<0.1%"
	case p <= 0.999:
		return strconv.FormatFloat(100*p, 'f', 1, 64) + "%"
	case p < 1:
		return ">99.9%"
	}
	return "100%"
}

// count is a number with its noun.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
