package figure

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// area is the part of a figure that holds the data.
type area struct {
	draw.Canvas
	plot         *plot.Plot
	outer        draw.Canvas // with the axes
	xAxis, yAxis Axis
	x, y         func(float64) vg.Length
}

// newArea lays out fitted axes, below a band that has that many rows for saturated points.
func newArea(c draw.Canvas, x, y Axis, rows int) *area {
	c.Max.Y -= bandHeight(rows)
	a := &area{plot: newPlot(x, y), outer: draw.Crop(c, 1.3*lineHeight, 0, 1.3*lineHeight, 0), xAxis: x, yAxis: y}
	a.Canvas = a.plot.DataCanvas(a.outer)
	a.x, a.y = a.plot.Transforms(&a.Canvas)
	a.band(rows)
	// The library would centre a logarithmic axis's label on its arithmetic mean.
	style := lettering(10, text.XCenter, text.YBottom)
	a.FillText(style, vg.Point{X: a.Center().X, Y: c.Min.Y}, fit(x.Label, style, a.Size().X))
	a.upright(c.Min.X+lineHeight/2+1, y.Label)
	return a
}

// upright writes a label that reads upwards.
func (a *area) upright(x vg.Length, label string) {
	style := lettering(10, text.XCenter, text.YBottom)
	for style.Width(label) > a.Size().Y+margin && style.Font.Size > 8 {
		style.Font.Size -= 0.5
	}
	label, style.Rotation = fit(label, style, a.Size().Y+2*margin), math.Pi/2
	a.FillText(style, vg.Point{X: x, Y: a.Center().Y}, label)
}

// frame draws the axes, and a faint line at each height that has a label.
func (a *area) frame() {
	for _, tick := range a.plot.Y.Tick.Marker.Ticks(0, 0) {
		if !tick.IsMinor() {
			a.StrokeLine2(draw.LineStyle{Color: lightGrey, Width: 0.5}, a.Min.X, a.y(tick.Value), a.Max.X, a.y(tick.Value))
		}
	}
	a.plot.Draw(a.outer)
}

// whisker draws a point's margin. Where that runs off the scale, it has no cap.
func (a *area) whisker(x vg.Length, p Point, ink color.Color) {
	if !(p.Margin > 0) {
		return
	}
	style, low, high := draw.LineStyle{Color: ink, Width: 0.7}, p.Y-p.Margin, p.Y+p.Margin
	a.StrokeLine2(style, x, a.y(max(low, a.yAxis.Min)), x, a.y(min(high, a.yAxis.Max)))
	for _, end := range []float64{low, high} {
		if end >= a.yAxis.Min && end <= a.yAxis.Max {
			a.StrokeLine2(style, x-2.5, a.y(end), x+2.5, a.y(end))
		}
	}
}

// Saturated points have no place on a scale. They stand in a band above it, in rows.
const bandGap, bandRow = 9, 7

func bandHeight(rows int) vg.Length {
	if rows == 0 {
		return 0
	}
	return bandGap + 4 + bandRow*vg.Length(rows)
}

func (a *area) band(rows int) {
	if rows == 0 {
		return
	}
	bottom, top := a.Max.Y+bandGap, a.Max.Y+bandHeight(rows)
	a.FillPolygon(color.Gray{0xf0}, box(a.Min.X, bottom, a.Max.X, top))
	name, style := cmp.Or(a.yAxis.Beyond, "saturated"), lettering(8, text.XRight, text.YCenter)
	style.Font.Size *= min((a.Min.X-5)/style.Width(name), 1)
	a.FillText(style, vg.Point{X: a.Min.X - 4, Y: (bottom+top)/2 + 1}, name)
}

func (a *area) markSaturated(x vg.Length, row int, marker draw.GlyphStyle) {
	if x > a.Min.X-0.1 && x < a.Max.X+0.1 {
		a.DrawGlyphNoClip(marker, vg.Point{X: x, Y: a.Max.Y + bandGap + 2 + bandRow*(vg.Length(row)+0.5)})
	}
}
