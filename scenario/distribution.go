package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"hwsim/hwmodel/traffic"
	"hwsim/internal/table"
)

// sizePoint is one of a distribution: the share of the messages that have up to that many bytes.
type sizePoint struct {
	bytes, share float64
	line         int
}

// maxSizePoints bounds those of a file.
const maxSizePoints = 100_000

var sizeColumns = []table.Column{
	{Names: []string{"bytes", "size", "flow_size"}, IsUnit: sizes().isUnit},
	{Names: []string{"cdf", "cumulative", "percent", "percentile", "share"}},
}

// readSizes gives a group the sizes of a file. Between two of its points, all sizes are alike.
func (s *Scenario) readSizes(path string, g *traffic.Group) error {
	points, err := s.readSizePoints(path)
	if err != nil {
		return err
	}
	if len(points) == 0 {
		return fmt.Errorf("%s has no sizes", path)
	}
	if last := points[len(points)-1]; last.share != 1 && last.share != 100 {
		return fmt.Errorf("%s:%d: the last share is %v; cumulative shares end at 100, or at 1", path, last.line, last.share)
	}
	g.Sizes, g.Weights = nil, nil
	flitBytes := float64(s.Switch.Width) / 8
	below := sizePoint{bytes: points[0].bytes}
	for _, point := range points {
		if point.share > below.share {
			addSizes(g, below.bytes/flitBytes, point.bytes/flitBytes, point.share-below.share)
		}
		below = point
	}
	return nil
}

// addSizes spreads a weight evenly between two lengths in flits, and rounds each length up.
func addSizes(g *traffic.Group, low, high, weight float64) {
	add := func(least, most, part float64) {
		if part > 0 {
			g.Least, g.Sizes = append(g.Least, max(int(least), 1)), append(g.Sizes, max(int(most), 1))
			g.Weights = append(g.Weights, weight*part)
		}
	}
	first, last := math.Floor(low)+1, math.Ceil(high)
	if first >= last {
		add(last, last, 1)
		return
	}
	add(first, first, (first-low)/(high-low))
	add(first+1, last-1, (last-1-first)/(high-low))
	add(last, last, (high-(last-1))/(high-low))
}

// readSizePoints takes two columns without a header, as other simulators have them, or a table.
func (s *Scenario) readSizePoints(path string) (points []sizePoint, err error) {
	units := sizes()
	add := func(cells []table.Cell) error {
		size, unit := cells[0].Split()
		bytes, errSize := units.value(size, cmp.Or(unit, "B"))
		cells[1].Text = strings.TrimSuffix(cells[1].Text, "%")
		share, errShare := cells[1].Number(0, 100)
		var last sizePoint
		if len(points) > 0 {
			last = points[len(points)-1]
		}
		switch {
		case errSize != nil || errShare != nil:
			return cmp.Or(errSize, errShare)
		case bytes > float64(s.mostBytes()):
			return fmt.Errorf("the size is past the limit of %d bytes", s.mostBytes())
		case bytes < last.bytes:
			return fmt.Errorf("the size falls from %v to %v; the rows must rise", last.bytes, bytes)
		case share < last.share:
			return fmt.Errorf("the share falls from %v to %v; it must be cumulative", last.share, share)
		case len(points) == maxSizePoints:
			return fmt.Errorf("it is past the limit of %d rows", maxSizePoints)
		}
		points = append(points, sizePoint{bytes, share, cells[0].Line})
		return nil
	}
	headed := false
	err = table.Lines(path, func(number int, line string) error {
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
		switch {
		case len(words) == 0 || strings.HasPrefix(line, "#"):
			return nil
		case points == nil && !strings.ContainsAny(words[0][:1], digits):
			headed = true
			return io.EOF
		case len(words) != 2:
			return errors.New("want two values: a size in bytes, and the share of messages up to that size")
		}
		return add([]table.Cell{{Column: "the size", Text: words[0], Line: number}, {Column: "the share", Text: words[1]}})
	})
	if headed {
		err = s.readTable(path, sizeColumns, nil, add)
	}
	return points, err
}
