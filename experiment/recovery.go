package experiment

import (
	"fmt"
	"math"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
)

// recovered is the share of its earlier throughput at which a group counts as well.
const recovered = 0.95

// Recovery tells how far a group's throughput dropped, and for how long. The cause
// is taken to be the groups that start after it or stop before it.
type Recovery struct {
	Onset    int64   `json:"onset"`     // when the cause starts, or else the group's first window
	Level    float64 `json:"level"`     // accepted before that; if no window is, offered
	Lowest   float64 `json:"lowest"`    // accepted in the worst window since
	LowestAt int64   `json:"lowest_at"` // that window's first cycle
	Depth    float64 `json:"depth"`     // the share of Level that it lacks
	Noise    float64 `json:"noise"`     // the share by which a window varies by chance
	Time     *int64  `json:"time"`      // from Onset until it has recovered; nil if it did not
	Relief   *int64  `json:"relief"`    // when the cause stops; nil if it does not
	Outlasts *int64  `json:"outlasts"`  // from Relief until it has recovered
}

// recovery returns nil for a trace, for a group that is itself the cause,
// and for one that sends through no whole window.
func recovery(config *fabric.Config, place int, g *GroupResult) *Recovery {
	group := &config.Groups[place]
	start, stop := max(group.Start, config.Warmup), min(group.Stop, config.End())
	partial := func(p Point) bool { return p.Cycle < start || p.Cycle+config.Window > stop }
	windows := slices.DeleteFunc(slices.Clone(g.Series), partial)
	if group.Trace != nil || len(windows) == 0 {
		return nil
	}
	r := &Recovery{Onset: windows[0].Cycle, Level: g.Offered * float64(config.Cycles) / float64(stop-start)}
	if onset, relief := cause(config.Groups, group.Start, stop); relief > 0 {
		r.Onset = max(r.Onset, onset)
		if relief < stop {
			r.Relief = &relief
		}
	} else if len(config.Groups) > 1 && (start > config.Warmup || stop < config.End()) {
		return nil // it is the cause
	}
	before, sum := 0, 0.0
	for ; before < len(windows)-1 && windows[before].Cycle+config.Window <= r.Onset; before++ {
		sum += windows[before].Accepted
	}
	if before > 0 {
		r.Level = sum / float64(before)
	}
	if r.Level == 0 {
		return nil
	}
	r.Noise = math.Sqrt(clump(group) / (r.Level * float64(len(group.Sources)) * float64(config.Window)))
	r.measure(windows[before:], config.Window)
	return r
}

// cause returns when the groups that begin or end within a span of cycles first and
// last make messages. If there are none, relief is 0.
func cause(groups []traffic.Group, start, stop int64) (onset, relief int64) {
	onset = hwmodel.Never
	for i := range groups {
		if from, until := groups[i].Span(); from < min(until, stop) && until > start && (from > start || until < stop) {
			onset, relief = min(onset, from), max(relief, until)
		}
	}
	return onset, relief
}

// measure finds the worst window, and the end of the drop: where the shortfall since
// the worst is greatest. So a lucky window does not end a drop, nor a chance dip prolong it.
func (r *Recovery) measure(windows []Point, length int64) {
	worst := 0
	for i, w := range windows {
		if w.Accepted < windows[worst].Accepted {
			worst = i
		}
	}
	r.Lowest, r.LowestAt = windows[worst].Accepted, windows[worst].Cycle
	r.Depth = max(1-r.Lowest/r.Level, 0)
	end, shortfall, greatest := r.Onset, 0.0, 0.0
	for _, w := range windows[worst:] {
		shortfall += recovered - w.Accepted/r.Level
		if shortfall > greatest {
			end, greatest = w.Cycle+length, shortfall
		}
	}
	// A shortfall within four standard deviations of chance is no drop.
	count := float64((end - r.LowestAt) / length)
	if greatest == 0 || greatest+(1-recovered)*count < 4*r.Noise*math.Sqrt(count) {
		end = r.Onset
	}
	if end > windows[len(windows)-1].Cycle && end > r.Onset {
		return
	}
	r.Time = new(end - r.Onset)
	if r.Relief != nil {
		r.Outlasts = new(max(end-*r.Relief, 0))
	}
}

func (r *Recovery) String() string {
	drop := fmt.Sprintf("dropped by %.1f%%, from %.4f to %.4f at cycle %d", 100*r.Depth, r.Level, r.Lowest, r.LowestAt)
	switch {
	case r.Time == nil:
		return drop + ", and did not recover"
	case *r.Time == 0:
		return drop + ", which is under 5% or within chance"
	case r.Outlasts != nil && *r.Outlasts > 0:
		const late = "%s, and recovered %d cycles after cycle %d, which is %d after the cause stopped"
		return fmt.Sprintf(late, drop, *r.Time, r.Onset, *r.Outlasts)
	}
	return fmt.Sprintf("%s, and recovered %d cycles after cycle %d", drop, *r.Time, r.Onset)
}
