package figure

import (
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// palette is Okabe and Ito's, which stays distinct with every common kind of colour blindness.
// Its yellow is too faint for lines.
var palette = []color.Color{
	color.RGBA{0x00, 0x72, 0xb2, 0xff}, color.RGBA{0xd5, 0x5e, 0x00, 0xff}, color.RGBA{0x00, 0x9e, 0x73, 0xff},
	color.RGBA{0xcc, 0x79, 0xa7, 0xff}, color.RGBA{0xe6, 0x9f, 0x00, 0xff}, color.RGBA{0x56, 0xb4, 0xe9, 0xff},
	color.Black,
}

func colour(series int) color.Color { return palette[series%len(palette)] }

// legend stands below the plot, where it hides no data.
type legend []key

type key struct {
	name   string
	sample func(c draw.Canvas, centre vg.Point)
}

const sampleWidth, legendWidth = 22, width - 2*margin

var legendStyle = lettering(9, text.XLeft, text.YCenter)

func (l *legend) add(name string, sample func(draw.Canvas, vg.Point)) {
	if name != "" {
		*l = append(*l, key{fit(name, legendStyle, legendWidth-sampleWidth-2*margin), sample})
	}
}

// layout returns the number of columns, and the width of one.
func (l legend) layout() (columns int, each vg.Length) {
	for _, k := range l {
		each = max(each, sampleWidth+legendStyle.Width(k.name)+1.5*margin)
	}
	rows := (len(l)-1)/int(legendWidth/each) + 1
	return (len(l)-1)/rows + 1, each
}

func (l legend) height() vg.Length {
	if len(l) == 0 {
		return 0
	}
	columns, _ := l.layout()
	return vg.Length((len(l)-1)/columns+1)*lineHeight + margin/2
}

// draw fills the bottom of a canvas.
func (l legend) draw(c draw.Canvas) {
	if len(l) == 0 {
		return
	}
	columns, each := l.layout()
	left, top := c.Center().X-each*vg.Length(columns)/2+margin/2, c.Min.Y+l.height()-lineHeight
	for i, k := range l {
		at := vg.Point{X: left + each*vg.Length(i%columns), Y: top - lineHeight*vg.Length(i/columns)}
		k.sample(c, at.Add(vg.Point{X: sampleWidth / 2}))
		c.FillText(legendStyle, at.Add(vg.Point{X: sampleWidth + 3, Y: 1}), k.name)
	}
}
