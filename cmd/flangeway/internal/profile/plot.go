package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"image"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// The plot's geometry, in pixels.
const (
	pageWidth, pageHeight = 880, 480
	plotLeft, plotTop     = 70, 56
	plotWidth, plotHeight = 780, 350
	radius                = 6
	lineHeight, charWidth = 16, 7 // of a label; the width is generous
)

const (
	frontierStyle = `fill="#0b63c5" stroke="#0b63c5" stroke-width="1.5"`
	beatenStyle   = `fill="#fff" stroke="#777" stroke-width="1.5"`
)

// SVG plots speed-up against the share right. The background is its own, so that it
// reads the same on a dark page.
func (r Report) SVG() []byte {
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#333">
<title>Speed-up against quality</title>
<rect width="%[1]d" height="%[2]d" rx="6" fill="#fff"/>
<text x="%d" y="26" font-size="14" font-weight="bold">Speed-up against quality</text>
<circle cx="560" cy="22" r="%d" %s/><text x="572" y="26">on the frontier</text>
<circle cx="690" cy="22" r="%[4]d" %[6]s/><text x="702" y="26">off the frontier</text>
<text x="%[3]d" y="%[7]d" fill="#666">%s</text>
<g transform="translate(%[3]d %[9]d)">
`, pageWidth, pageHeight, plotLeft, radius, frontierStyle, beatenStyle, pageHeight-12, r.caption(), plotTop)

	// From the top down, which is along the frontier, and keeps labels in their points' order.
	rows := slices.Clone(r.Rows)
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(b.Right, a.Right), cmp.Compare(b.SpeedUp, a.SpeedUp)) })
	widest := drawAxes(&svg, rows)
	var points []image.Point
	var frontier []string
	var taken []image.Rectangle
	for _, row := range rows {
		p := image.Pt(int(plotWidth*row.SpeedUp/widest), int(plotHeight*(1-row.Right)))
		points, taken = append(points, p), append(taken, image.Rectangle{p, p}.Inset(-radius-1))
		if row.Frontier {
			frontier = append(frontier, fmt.Sprintf("%d,%d", p.X, p.Y))
		}
	}
	fmt.Fprintf(&svg, `<polyline points="%s" fill="none" stroke="#0b63c5" stroke-opacity=".35" stroke-width="2"/>`+"\n", strings.Join(frontier, " "))
	for i, row := range rows {
		taken = append(taken, drawLabel(&svg, row, points[i], taken))
	}
	for i, row := range rows {
		style := beatenStyle
		if row.Frontier {
			style = frontierStyle
		}
		fmt.Fprintf(&svg, `<circle cx="%d" cy="%d" r="%d" %s/>`+"\n", points[i].X, points[i].Y, radius, style)
	}
	svg.WriteString("</g>\n</svg>\n")
	return svg.Bytes()
}

// drawAxes returns the speed-up at the right edge.
func drawAxes(svg *bytes.Buffer, rows []Row) (widest float64) {
	fastest := 1.0
	for _, row := range rows {
		fastest = max(fastest, row.SpeedUp)
	}
	step := 0.2 // then 0.5, 1, 2, 5, 10 and so on
	for i := 0; 8*step < fastest; i++ {
		step *= []float64{2.5, 2, 2}[i%3]
	}
	steps := math.Floor(fastest/step) + 2 // with room for a label
	for i := 0.0; i <= steps; i++ {
		fmt.Fprintf(svg, `<path d="M%.0f 0v%d" stroke="#e4e4e4"/><text x="%.0[1]f" y="%[3]d" text-anchor="middle">%.4g×</text>`+"\n",
			plotWidth*i/steps, plotHeight, plotHeight+22, i*step)
	}
	for percent := 0; percent <= 100; percent += 20 {
		y := plotHeight * (100 - percent) / 100
		fmt.Fprintf(svg, `<path d="M0 %dh%d" stroke="#e4e4e4"/><text x="-10" y="%d" text-anchor="end">%d%%</text>`+"\n", y, plotWidth, y+4, percent)
	}
	fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="middle">Speed-up over the baseline</text>
<text transform="translate(-54 %d) rotate(-90)" text-anchor="middle">Share right</text>
`, plotWidth/2, plotHeight+42, plotHeight/2)
	return steps * step
}

// drawLabel names a point, with a line to the name, and returns the room that it took.
func drawLabel(svg *bytes.Buffer, row Row, p image.Point, taken []image.Rectangle) image.Rectangle {
	text := row.Name
	if row.Difference == nil {
		text += " (baseline)"
	}
	box := freePlace(p, charWidth*utf8.RuneCountInString(text), taken)
	x, y, anchor, gap := box.Min.X, box.Min.Y+lineHeight/2, "start", 2
	if x < p.X {
		x, anchor, gap = box.Max.X, "end", -2
	}
	fmt.Fprintf(svg, `<path d="M%d %dL%d %d" stroke="#999"/><text x="%d" y="%d" text-anchor="%s">%s</text>`+"\n",
		p.X, p.Y, x, y, x+gap, y+4, anchor, html.EscapeString(text))
	return box
}

// freePlace returns the nearest place beside p for a label: inside the plot and clear
// of what is taken, if there is any. It tries above and to the right first, where
// the frontier's line never is.
func freePlace(p image.Point, width int, taken []image.Rectangle) image.Rectangle {
	const gap = 2*radius + 2
	inside := image.Rect(0, -lineHeight-radius, pageWidth-plotLeft, plotHeight+radius)
	at := func(dx, dy int) image.Rectangle {
		return image.Rect(0, -lineHeight/2, width, lineHeight/2).Add(p).Add(image.Pt(dx, dy))
	}
	for dy := lineHeight / 2; dy < plotHeight; dy += lineHeight / 2 {
		for _, box := range []image.Rectangle{at(gap, -dy), at(-gap-width, dy), at(gap, dy), at(-gap-width, -dy)} {
			if box.In(inside) && !slices.ContainsFunc(taken, box.Overlaps) {
				return box
			}
		}
	}
	return at(gap, 0)
}
