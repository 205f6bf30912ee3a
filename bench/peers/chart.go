package main

import (
	"fmt"
	"html"
	"math"
	"os"
	"strings"
)

// The chart's measures, in pixels.
const (
	chartWidth = 760
	rowHeight  = 20
	parity     = 330 // where a ratio of 1 lies
	doubling   = 62  // the length of a factor of 2

	leastRatio, greatestRatio = 0.125, 16 // longer bars are cut
)

type chart struct {
	strings.Builder
	y int
}

// writeChart draws the ratios of the summarized tables as bars on a logarithmic axis.
func writeChart(path, machine string) error {
	c := &chart{y: 28}
	c.text(16, `font-size="16" font-weight="bold"`, "Speed of Lanes over its fastest rival")
	c.y += 18
	c.text(16, `fill="#555"`, machine)
	for _, t := range tables {
		if t.summary() != "" {
			c.draw(t)
		}
	}
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-family="sans-serif" font-size="12">
<rect width="%[1]d" height="%[2]d" fill="#fff"/>
%s</svg>
`
	return os.WriteFile(path, fmt.Appendf(nil, frame, chartWidth, c.y+16, c.String()), 0o666)
}

func (c *chart) draw(t *table) {
	c.y += 32
	c.text(16, `font-weight="bold"`, t.summary())
	top := c.y + 8
	for ratio := leastRatio; ratio <= greatestRatio; ratio *= 2 {
		colour := "#e2e2e2"
		if ratio == 1 {
			colour = "#333"
		}
		fmt.Fprintf(&c.Builder, "<path d=\"M%.0f %dv%d\" stroke=%q/>\n", position(ratio), top, len(t.rows)*rowHeight, colour)
	}
	for _, r := range t.rows {
		c.y += rowHeight
		ratio, _ := t.ratio(r)
		end, colour := position(ratio), "#2a72b5"
		if ratio < 1 {
			colour = "#d9741e"
		}
		c.text(16, "", r.name)
		fmt.Fprintf(&c.Builder, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"12\" fill=%q/>\n", min(end, parity), c.y-9, math.Abs(end-parity), colour)
		c.text(max(end, parity)+6, "", fmt.Sprintf("%.2f× %s", ratio, t.best(r).name))
		c.text(chartWidth-16, `text-anchor="end" fill="#555"`, r.find(ours).cell())
	}
	c.y += rowHeight + 2
	for ratio := leastRatio; ratio <= greatestRatio; ratio *= 2 {
		c.text(position(ratio), `text-anchor="middle" fill="#555"`, fmt.Sprintf("%g×", ratio))
	}
	c.text(chartWidth-16, `text-anchor="end" fill="#555"`, "our time")
}

func position(ratio float64) float64 {
	return parity + doubling*math.Log2(min(max(ratio, leastRatio), greatestRatio))
}

func (c *chart) text(x float64, attributes, text string) {
	fmt.Fprintf(&c.Builder, "<text x=\"%.0f\" y=\"%d\" %s>%s</text>\n", x, c.y+1, attributes, html.EscapeString(text))
}
