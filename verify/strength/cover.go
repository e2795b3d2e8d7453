package strength

import (
	"fmt"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/fault"
)

// Coverage is what a set of vectors reaches.
type Coverage struct {
	Vectors int           `json:"vectors"`
	Live    int           `json:"live"`             // those of them that were made from scenarios
	Corners []unit.Corner `json:"corners"`          // of the units that the vectors are for
	Checks  []string      `json:"checks,omitempty"` // of a user's design, in place of all the above
	RTL     *RTLCoverage  `json:"rtl"`              // nil if no RTL ran
}

// Cover counts the corners that vectors reach in the model.
func Cover(vectors []*cosim.Recording) (*Coverage, error) {
	c := &Coverage{Vectors: len(vectors), Live: countLive(vectors)}
	for _, r := range vectors {
		model := r.Instance.NewCoverage()
		for cycle := range r.In.Len() {
			if err := model.Step(r.In.At(cycle)); err != nil {
				return nil, fmt.Errorf("%s: cycle %d: %w", r.Name, cycle, err)
			}
		}
		c.add(model.Corners)
	}
	return c, nil
}

func (c *Coverage) add(corners []unit.Corner) {
	for _, corner := range corners {
		isSame := func(k unit.Corner) bool { return k.Unit == corner.Unit && k.Name == corner.Name }
		i := slices.IndexFunc(c.Corners, isSame)
		if i >= 0 {
			c.Corners[i].Hits += corner.Hits
		} else {
			c.Corners = append(c.Corners, corner)
		}
	}
}

// Missed lists the corners that were not reached.
func (c *Coverage) Missed() []unit.Corner {
	return slices.DeleteFunc(slices.Clone(c.Corners), func(k unit.Corner) bool { return k.Hits > 0 })
}

// Kind is None if every corner and line was reached. Some bits can never toggle, so those do not count.
func (c *Coverage) Kind() fault.Kind {
	if len(c.Missed()) > 0 || c.RTL != nil && len(c.RTL.MissedLines) > 0 {
		return fault.Wrong
	}
	return fault.None
}

// String lists what was missed, and sums up.
func (c *Coverage) String() string {
	var text strings.Builder
	if c.RTL != nil {
		for _, s := range c.RTL.MissedToggles {
			fmt.Fprintf(&text, "still %s: %s, %d of %d bits\n", s.Place, s.Signal, s.Still, s.Bits)
		}
		for _, l := range c.RTL.MissedLines {
			fmt.Fprintf(&text, "MISSED %s: %s: %s\n", l.Place, l.Kind, l.Text)
		}
	}
	missed := c.Missed()
	for _, corner := range missed {
		fmt.Fprintf(&text, "MISSED %s: %s\n", corner.Unit, corner.Name)
	}
	share := func(what string, reached, all int) {
		fmt.Fprintf(&text, "%-8s %d of %d (%s)\n", what, reached, all, percent(reached, all))
	}
	if c.Checks == nil {
		share("corners", len(c.Corners)-len(missed), len(c.Corners))
	}
	if c.RTL == nil {
		return text.String() + liveNote(c.Live) + fmt.Sprintf("%d vectors in the model alone; no RTL ran", c.Vectors)
	}
	share("lines", c.RTL.Lines-len(c.RTL.MissedLines), c.RTL.Lines)
	share("toggles", c.RTL.Toggled, c.RTL.Bits)
	if c.Checks != nil {
		return text.String() + ranLine(c.Checks, c.RTL.Source, c.RTL.Tool)
	}
	return text.String() + liveNote(c.Live) + fmt.Sprintf("%d vectors in the model, and %d on RTL from %s in %s",
		c.Vectors, c.Vectors-c.RTL.NotRun, c.RTL.Source, c.RTL.Tool)
}
