package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars is a bar chart. Make X with Named: the bars of all series that have one X stand side by side at that name.
type Bars struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// SVG implements Figure.
func (b Bars) SVG() []byte {
	var keys legend
	rows := 0
	for i, s := range b.Series {
		keys.add(s.Name, func(c draw.Canvas, at vg.Point) { c.FillPolygon(colour(i), box(at.X-4, at.Y-4, at.X+8, at.Y+4)) })
		if slices.ContainsFunc(s.Points, func(p Point) bool { return p.Saturated }) {
			rows = 1
		}
	}
	b.X, b.Y = b.X.fitted(nil), b.Y.fitted(heights(b.Series))
	return render(b.Title, keys, bandHeight(rows), func(c draw.Canvas) {
		a := newArea(c, b.X, b.Y, rows)
		a.frame()
		each := min(0.8*(a.x(1)-a.x(0))/vg.Length(len(b.Series)), width/10)
		level := func(y float64) vg.Length { return a.y(min(max(y, b.Y.Min), b.Y.Max)) }
		for i, s := range b.Series {
			for _, p := range s.Points {
				x := a.x(p.X) + each*(vg.Length(i)-vg.Length(len(b.Series)-1)/2)
				if !(p.X > b.X.Min && p.X < b.X.Max) {
					continue
				}
				if p.Saturated {
					a.markSaturated(x, 0, draw.GlyphStyle{Color: colour(i), Radius: 3, Shape: draw.PyramidGlyph{}})
				} else if b.Y.shows(p.Y) {
					a.FillPolygon(colour(i), box(x-0.46*each, level(0), x+0.46*each, level(p.Y)))
					a.whisker(x, p, color.Black)
				}
			}
		}
	})
}
