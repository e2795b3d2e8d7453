package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// HeatMap shows values as colours. Its cells fill the plot, between the ends of X and Y.
// An axis without ends counts the cells.
type HeatMap struct {
	Title       string
	X, Y, Scale Axis
	Rows        [][]float64 // from the bottom, and of one length. NaN is grey
}

// shades run from light to dark, so they keep their order in grey and with colour blindness.
var shades = func() (shades color.Palette) {
	stops := [][3]float64{{255, 252, 235}, {250, 200, 90}, {225, 100, 50}, {140, 35, 100}, {25, 15, 70}}
	const between = 32
	for i := range between*(len(stops)-1) + 1 {
		from, to, share := stops[i/between], stops[min(i/between+1, len(stops)-1)], float64(i%between)/between
		mix := func(channel int) uint8 { return uint8(from[channel] + share*(to[channel]-from[channel])) }
		shades = append(shades, color.RGBA{mix(0), mix(1), mix(2), 0xff})
	}
	return shades
}()

// SVG implements Figure.
func (h HeatMap) SVG() []byte {
	if len(h.Rows) == 0 || len(h.Rows[0]) == 0 {
		h.Rows = [][]float64{{math.NaN()}}
	}
	if h.X.Max <= h.X.Min {
		h.X.Min, h.X.Max = 0, float64(len(h.Rows[0]))
	}
	if h.Y.Max <= h.Y.Min {
		h.Y.Min, h.Y.Max = 0, float64(len(h.Rows))
	}
	h.Scale = h.Scale.fitted(slices.Concat(h.Rows...))
	scale := newPlot(Axis{Max: 1}, h.Scale).Y
	var ramp [][]float64
	for i := range shades {
		ramp = append(ramp, []float64{float64(i) / float64(len(shades)-1)})
	}
	return render(h.Title, nil, 0, func(c draw.Canvas) {
		const scaleWidth = 52
		a := newArea(draw.Crop(c, 0, -scaleWidth, 0, 0), h.X, h.Y, 0)
		a.DrawImage(a.Rectangle, paint(h.Rows, func(value float64) float64 {
			if !h.Scale.shows(value) {
				return math.NaN()
			}
			return scale.Norm(value)
		}))
		a.plot.Draw(a.outer)

		bar := vg.Rectangle{Min: vg.Point{X: a.Max.X + margin, Y: a.Min.Y}, Max: vg.Point{X: a.Max.X + 2*margin, Y: a.Max.Y}}
		a.DrawImage(bar, paint(ramp, func(share float64) float64 { return share }))
		for _, tick := range scale.Tick.Marker.Ticks(0, 0) {
			y := a.Y(scale.Norm(tick.Value))
			a.StrokeLine2(scale.Tick.LineStyle, bar.Max.X, y, bar.Max.X+2, y)
			a.FillText(legendStyle, vg.Point{X: bar.Max.X + 4, Y: y + 1}, tick.Label)
		}
		a.upright(c.Max.X+2, h.Scale.Label)
	})
}

// paint gives each cell many pixels, since viewers blur an image that they enlarge.
func paint(rows [][]float64, share func(float64) float64) image.Image {
	const pixels = 600
	across, down := pixels/len(rows[0])+1, pixels/len(rows)+1
	colours := append(slices.Clip(shades), color.Gray{0xc8}) // the last is for no value
	picture := image.NewPaletted(image.Rect(0, 0, across*len(rows[0]), down*len(rows)), colours)
	for i, row := range rows {
		line := make([]uint8, 0, picture.Stride)
		for _, value := range row {
			shade := uint8(len(shades))
			if s := share(value); !math.IsNaN(s) {
				shade = uint8(math.Round(min(max(s, 0), 1) * float64(len(shades)-1)))
			}
			line = append(line, slices.Repeat([]uint8{shade}, across)...)
		}
		for y := range down {
			copy(picture.Pix[picture.PixOffset(0, (len(rows)-1-i)*down+y):][:picture.Stride], line)
		}
	}
	return picture
}
