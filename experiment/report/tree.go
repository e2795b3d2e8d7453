package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

// Tree shows the use of links over time, arranged as the congestion tree that would
// grow from the worst of them: a band for each distance upstream of that root.
type Tree struct {
	Root  string `json:"root"`
	End   int64  `json:"end"` // the last cycle
	Bands []Band `json:"bands"`
}

// Band holds the links at one distance, the most congested first. A row is the mean
// of neighbours in that order, and has a value for each span of time.
type Band struct {
	Name   string      `json:"name"`
	Busy   [][]float32 `json:"busy"`
	Buffer [][]float32 `json:"buffer"` // nil if the links end at NICs
}

const (
	bandRows = 24
	farthest = 7            // links that are further upstream count as this far
	aside    = farthest + 1 // the distance of links that are not upstream, such as those to other NICs
)

// NewTree arranges a run's usage.
func NewTree(u *experiment.Usage) *Tree {
	root := findRoot(u)
	var levels [aside + 1][]*experiment.LinkUsage
	for i, distance := range distances(u, root) {
		levels[distance] = append(levels[distance], &u.Links[i])
	}
	t := &Tree{Root: u.Links[root].From + " to " + u.Links[root].To, End: u.Cycles[len(u.Cycles)-1]}
	for distance, links := range levels {
		if len(links) == 0 {
			continue
		}
		sortByCongestion(links)
		special := map[int]string{0: "root", 1: "1 hop", farthest: fmt.Sprint(farthest, "+ hops"), aside: "aside"}
		name := cmp.Or(special[distance], fmt.Sprint(distance, " hops"))
		t.Bands = append(t.Bands, Band{
			Name:   fmt.Sprintf("%s (%d)", name, len(links)),
			Busy:   squeeze(links, func(l *experiment.LinkUsage) []float32 { return l.Busy }),
			Buffer: squeeze(links, func(l *experiment.LinkUsage) []float32 { return l.Buffer }),
		})
	}
	return t
}

// findRoot returns the link that most looks like a bottleneck: it is busy, the buffers
// before it are full, and the buffer after it is not.
func findRoot(u *experiment.Usage) (root int) {
	fullest := map[string][]float32{} // of a switch's buffers, in each span
	for _, l := range u.Links {
		if fullest[l.To] == nil {
			fullest[l.To] = make([]float32, len(l.Busy))
		}
		for span, share := range l.Buffer {
			fullest[l.To][span] = max(fullest[l.To][span], share)
		}
	}
	var best float32
	for i, l := range u.Links {
		var score float32
		for span, busy := range l.Busy {
			step := fullest[l.From][span]
			if l.Buffer != nil {
				step -= l.Buffer[span]
			}
			score += busy * busy * busy * busy * (max(step, 0) + 0.01)
		}
		if score > best {
			root, best = i, score
		}
	}
	return root
}

// distances counts the hops from each link down to the root.
func distances(u *experiment.Usage, root int) []int {
	into := map[string][]int{}
	for i, l := range u.Links {
		if l.Buffer != nil {
			into[l.To] = append(into[l.To], i)
		}
	}
	hops := slices.Repeat([]int{aside}, len(u.Links))
	hops[root] = 0
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		from := u.Links[queue[0]].From
		for _, i := range into[from] {
			if i != root {
				hops[i], queue = min(hops[queue[0]]+1, farthest), append(queue, i)
			}
		}
		delete(into, from)
	}
	return hops
}

// sortByCongestion puts first the links whose buffers held most over the run, and of equals the busiest.
func sortByCongestion(links []*experiment.LinkUsage) {
	load := map[*experiment.LinkUsage][2]float32{}
	for _, l := range links {
		load[l] = [2]float32{sum(l.Buffer), sum(l.Busy)}
	}
	slices.SortStableFunc(links, func(a, b *experiment.LinkUsage) int {
		return cmp.Or(cmp.Compare(load[b][0], load[a][0]), cmp.Compare(load[b][1], load[a][1]))
	})
}

func sum(values []float32) (total float32) {
	for _, value := range values {
		total += value
	}
	return total
}

// squeeze averages the links that have such values into at most bandRows rows.
func squeeze(links []*experiment.LinkUsage, values func(*experiment.LinkUsage) []float32) (rows [][]float32) {
	links = slices.DeleteFunc(slices.Clone(links), func(l *experiment.LinkUsage) bool { return values(l) == nil })
	count := min(len(links), bandRows)
	for i := range count {
		members := links[i*len(links)/count : (i+1)*len(links)/count]
		row := make([]float32, len(values(members[0])))
		for _, l := range members {
			for span, value := range values(l) {
				row[span] += value / float32(len(members))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Buffers draws how full the buffer at the end of each link is.
func (t *Tree) Buffers() figure.HeatMap {
	return t.heatMap("Buffer use (share of a lane)", func(b Band) [][]float32 { return b.Buffer })
}

// Links draws how busy each link is.
func (t *Tree) Links() figure.HeatMap {
	return t.heatMap("Link use (share of cycles)", func(b Band) [][]float32 { return b.Busy })
}

// heatMap gives all bands the same height, so that the few links near the root can be seen.
func (t *Tree) heatMap(scale string, rowsOf func(Band) [][]float32) figure.HeatMap {
	h := figure.HeatMap{
		X:     figure.Axis{Label: "Time (cycles)", Max: float64(t.End)},
		Scale: figure.Axis{Label: scale, Max: 1},
	}
	var names []string
	for _, band := range t.Bands {
		rows := rowsOf(band)
		if rows == nil {
			continue
		}
		names = append(names, band.Name)
		if h.Rows != nil {
			h.Rows = append(h.Rows, slices.Repeat([]float64{math.NaN()}, len(rows[0]))) // a line between bands
		}
		const height = 2 * bandRows
		for i := range height {
			var row []float64
			for _, value := range rows[i*len(rows)/height] {
				row = append(row, float64(value))
			}
			h.Rows = append(h.Rows, row)
		}
	}
	h.Y = figure.Named("Upstream of the root (number of links)", names...)
	return h
}
