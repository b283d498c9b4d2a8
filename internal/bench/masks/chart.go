package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"time"
)

// The chart's geometry, in pixels.
const (
	chartWidth, chartHeight = 880, 400
	plotWidth, plotHeight   = 345, 255
	plotTop                 = 76
	leftPlot, rightPlot     = 66, 506
)

// draw returns the latency curves as SVG. The background is its own, so that it
// reads the same on a dark page.
func (r *round) draw() []byte {
	timings := r.timings()
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#333">
<title>Mask latency by percentile on MaskBench</title>
<rect width="%[1]d" height="%[2]d" rx="6" fill="#fff"/>
`, chartWidth, chartHeight)
	x := leftPlot
	for _, t := range timings {
		fmt.Fprintf(&svg, `<path d="M%d 22h20" %s/><text x="%d" y="26">%s</text>`+"\n", x, t.stroke(), x+26, t.title)
		x += 54 + 13*len(t.title)/2
	}
	drawPlot(&svg, leftPlot, "Step: one mask and one token", timings, func(t timing) distribution { return t.steps })
	drawPlot(&svg, rightPlot, "From a schema to its first mask", timings, func(t timing) distribution { return t.firstMasks })
	fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="middle" fill="#666">Lower is faster. The %d MaskBench schemas of %d that all engines pass; Llama 3 vocabulary; one thread.</text>`+"\n</svg>\n",
		chartWidth/2, chartHeight-14, len(timings[0].firstMasks), len(r.runs[0].outcomes))
	return svg.Bytes()
}

func (e engine) stroke() string {
	width := 1.75
	if e.name == ours {
		width = 3
	}
	return fmt.Sprintf(`fill="none" stroke="%s" stroke-width="%v" stroke-linejoin="round"`, e.color, width)
}

// drawPlot stretches the tail: along x, each further nine of a percentile takes the same room.
func drawPlot(svg *bytes.Buffer, left int, title string, timings []timing, times func(timing) distribution) {
	count := len(times(timings[0]))
	if count == 0 {
		return
	}
	nines := min(max(math.Floor(math.Log10(float64(count))), 1), 4)
	const samples = 120
	curves := make([][]float64, len(timings)) // log10 of nanoseconds
	for e, t := range timings {
		for i := range samples + 1 {
			share := max(1-math.Pow(10, -nines*float64(i)/samples), 0.01)
			curves[e] = append(curves[e], math.Log10(max(times(t).quantile(share), 1)))
		}
	}
	all := slices.Concat(curves...)
	low, high := math.Floor(slices.Min(all)), math.Floor(slices.Max(all))+1
	y := func(exponent float64) float64 { return plotHeight * (high - exponent) / (high - low) }

	fmt.Fprintf(svg, `<g transform="translate(%d %d)">`+"\n", left, plotTop)
	fmt.Fprintf(svg, `<text y="-14" font-size="14" font-weight="bold">%s</text>`+"\n", title)
	for exponent := low; exponent <= high; exponent++ {
		fmt.Fprintf(svg, `<path d="M0 %.1fh%d" stroke="#e4e4e4"/><text x="-8" y="%.1f" text-anchor="end">%v</text>`+"\n",
			y(exponent), plotWidth, y(exponent)+4, time.Duration(math.Pow10(int(exponent))))
	}
	for _, percentile := range []float64{0, 50, 90, 99, 99.9, 99.99}[:int(nines)+2] {
		x := plotWidth * math.Abs(math.Log10(1-percentile/100)) / nines
		fmt.Fprintf(svg, `<path d="M%.1f 0v%d" stroke="#e4e4e4"/><text x="%.1f" y="%d" text-anchor="middle">p%v</text>`+"\n",
			x, plotHeight, x, plotHeight+18, max(percentile, 1))
	}
	for e, curve := range slices.Backward(curves) { // the first engine lies on top
		svg.WriteString(`<polyline points="`)
		for i, exponent := range curve {
			fmt.Fprintf(svg, "%.1f,%.1f ", plotWidth*float64(i)/samples, y(exponent))
		}
		fmt.Fprintf(svg, `" %s/>`+"\n", timings[e].stroke())
	}
	svg.WriteString("</g>\n")
}
