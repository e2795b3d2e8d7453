// Package figure draws lines, bars and heat maps as SVG that is fit for a paper, and
// sets them on a page that needs no other file. The same data gives the same bytes.
package figure

import (
	"bytes"
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Figure is Lines, Bars or a HeatMap.
type Figure interface {
	// SVG returns a whole file, which is also fit to stand inside HTML.
	SVG() []byte
}

// Sizes are in points. A figure is five inches wide, and grows downwards with its legend.
const (
	width, height = 360, 240
	margin        = 8
	lineHeight    = 12
)

var (
	grey      = color.Gray{0x66}
	lightGrey = color.Gray{0xe6}
)

func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	return text.Style{Color: color.Black, Font: face, XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

// fit makes one line of any text, no wider than room. XML has no way to write control characters.
func fit(label string, style text.Style, room vg.Length) string {
	letters := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, label))
	label = string(letters)
	for half := min(len(letters)/2, 100); style.Width(label) > room && half > 0; half-- {
		label = string(letters[:half-1]) + "…" + string(letters[len(letters)-half+1:])
	}
	return label
}

// render lays out a title and a legend, and lets paint fill the room between them.
func render(title string, keys legend, extraHeight vg.Length, paint func(draw.Canvas)) []byte {
	if title != "" {
		extraHeight += 1.5 * lineHeight
	}
	svg := vgsvg.New(width, height+extraHeight+keys.height())
	whole := draw.New(svg)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	c := draw.Crop(whole, margin, -margin, margin/2, -margin)
	if title != "" {
		style := lettering(10.5, text.XCenter, text.YTop)
		c.FillText(style, vg.Point{X: c.Center().X, Y: c.Max.Y + margin/2}, fit(title, style, c.Size().X))
		c.Max.Y -= 1.5 * lineHeight
	}
	keys.draw(c)
	c.Min.Y += keys.height()
	paint(c)

	var file bytes.Buffer
	_, _ = svg.WriteTo(&file) // a buffer takes everything
	document := file.String()
	const fonts = "Liberation Sans,Arial,Helvetica,sans-serif" // all have the same widths
	return []byte(strings.NewReplacer(
		`style="font-family:Liberation Sans;`, `style="font-family:`+fonts+`;`,
		`href="data:image/jpg;`, `href="data:image/png;`, // which is what the library encodes
		"<image ", `<image preserveAspectRatio="none" `,
	).Replace(document[strings.Index(document, "<svg"):]))
}

func box(left, bottom, right, top vg.Length) []vg.Point {
	return []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
}
