package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lines is a line chart.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
	Spans  []Span
}

// Series is one line, or one bar of each group.
type Series struct {
	Name      string // none: not in the legend
	Points    []Point
	Dashed    bool // and without markers, as for theory
	NoMarkers bool // a line alone, as one of many points is anyway
	NoLine    bool // markers alone, as for published values
}

// Point is one measurement. A Y that is NaN leaves a gap.
type Point struct {
	X, Y      float64
	Margin    float64 // of Y either way, such as half a confidence interval
	Saturated bool    // Y has no bound: the point is marked in a band above the scale
}

// Span shades a stretch of x, or marks one place if From is To.
type Span struct {
	Name     string
	From, To float64
}

// mostMarkers is the number of points above which a line has no markers.
const mostMarkers = 30

var markers = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{}, draw.SquareGlyph{},
}

// pen draws one series. Markers or dashes tell series apart where colour cannot.
type pen struct {
	line   draw.LineStyle
	marker draw.GlyphStyle
}

func newPen(place int, s Series) pen {
	p := pen{draw.LineStyle{Color: colour(place), Width: 1.2}, draw.GlyphStyle{Color: colour(place), Radius: 2.5}}
	switch dashes := [][]vg.Length{nil, {7, 1.5}, {1.5, 1.5}, {6, 1.5, 1.5, 1.5}}; {
	case s.Dashed:
		p.line.Dashes = []vg.Length{4, 3}
	case s.NoLine:
		p.line.Width, p.marker.Shape = 0, markers[place%len(markers)]
	case len(s.Points) <= mostMarkers && !s.NoMarkers:
		p.marker.Shape = markers[place%len(markers)]
	default:
		p.line.Dashes = dashes[place%len(dashes)]
	}
	return p
}

func (p pen) stroke(c draw.Canvas, lines ...[]vg.Point) {
	if p.line.Width > 0 {
		c.StrokeLines(p.line, lines...)
	}
}

func (p pen) sample(c draw.Canvas, at vg.Point) {
	p.stroke(c, []vg.Point{at.Sub(vg.Point{X: sampleWidth/2 - 1}), at.Add(vg.Point{X: sampleWidth/2 - 1})})
	c.DrawGlyphNoClip(p.marker, at)
}

// SVG implements Figure.
func (l Lines) SVG() []byte {
	var keys legend
	var xs []float64
	var saturated []int // the series that have such points
	for i, s := range l.Series {
		keys.add(s.Name, newPen(i, s).sample)
		for _, point := range s.Points {
			xs = append(xs, point.X)
		}
		if slices.ContainsFunc(s.Points, func(p Point) bool { return p.Saturated }) {
			saturated = append(saturated, i)
		}
	}
	l.X, l.Y = l.X.fitted(xs), l.Y.fitted(heights(l.Series))
	return render(l.Title, keys, bandHeight(len(saturated)), func(c draw.Canvas) {
		a := newArea(c, l.X, l.Y, len(saturated))
		for _, span := range l.Spans {
			a.span(span)
		}
		a.frame()
		for i, s := range l.Series {
			a.line(s, newPen(i, s))
		}
		for row, i := range saturated {
			marker := draw.GlyphStyle{Color: colour(i), Radius: 2.5, Shape: markers[i%len(markers)]}
			for _, point := range l.Series[i].Points {
				if point.Saturated && l.X.shows(point.X) {
					a.markSaturated(a.x(point.X), len(saturated)-1-row, marker)
				}
			}
		}
	})
}

// heights returns what the y axis must take in.
func heights(series []Series) (ys []float64) {
	ys = []float64{0}
	for _, s := range series {
		for _, p := range s.Points {
			if !p.Saturated {
				ys = append(ys, p.Y, p.Y+p.Margin)
			}
		}
	}
	return ys
}

func (a *area) span(s Span) {
	if s.To < a.xAxis.Min || s.From > a.xAxis.Max {
		return
	}
	left, right := a.x(max(s.From, a.xAxis.Min)), a.x(min(s.To, a.xAxis.Max))
	if s.From == s.To {
		a.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.6, Dashes: []vg.Length{2, 2}}, left, a.Min.Y, left, a.Max.Y)
	} else {
		a.FillPolygon(color.Gray{0xf0}, box(left, a.Min.Y, right, a.Max.Y))
	}
	style := lettering(8, text.XLeft, text.YBottom)
	style.Color = grey
	name := fit(s.Name, style, a.Size().X/2)
	a.FillText(style, vg.Point{X: min(left+2, a.Max.X-style.Width(name)), Y: a.Max.Y + 0.5}, name)
}

func (a *area) line(s Series, p pen) {
	stretches := [][]vg.Point{nil}
	inside := draw.Crop(a.Canvas, -0.1, 0.1, -0.1, 0.1)
	for _, point := range s.Points {
		if point.Saturated || !a.xAxis.shows(point.X) || !a.yAxis.shows(point.Y) {
			stretches = append(stretches, nil)
			continue
		}
		at := vg.Point{X: a.x(point.X), Y: a.y(point.Y)}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], at)
		if inside.Contains(at) {
			a.whisker(at.X, point, p.line.Color)
			a.DrawGlyphNoClip(p.marker, at)
		}
	}
	for _, stretch := range stretches {
		if len(stretch) == 1 && p.marker.Shape == nil { // too short for a line
			inside.DrawGlyph(draw.GlyphStyle{Color: p.line.Color, Radius: 1, Shape: draw.CircleGlyph{}}, stretch[0])
		}
		p.stroke(inside, inside.ClipLinesXY(stretch)...)
	}
}
