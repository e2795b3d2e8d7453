package experiment

import (
	"fmt"
	"math"
	"slices"

	"hwsim/hwmodel"
)

// EstimateDepth returns about how many six-input LUTs lie on a switch's longest path, or 0 if it has no RTL.
// It is a fit to what `hwsim synth` measures, for switches of up to 8 ports and matchers of up to 32.
func EstimateDepth(c *hwmodel.SwitchConfig) int {
	if !c.HasTwin() {
		return 0
	}
	return max(matchingDepth(c), routingDepth(c), markingDepth(c))
}

func routingDepth(c *hwmodel.SwitchConfig) int {
	const (
		perCircuit = 15 // inputs set up their circuits one after another, in one cycle
		choosing   = 6  // the deepest stage of a routing that compares loads
	)
	switch c.Routing {
	case hwmodel.CircuitRouting:
		return perCircuit * c.Ports
	case "adaptive", "lightest", "ugal":
		return choosing
	}
	return 0
}

func markingDepth(c *hwmodel.SwitchConfig) int {
	const drawing = 9 // a threshold is drawn and scaled in one cycle
	if c.Marking.Span > 0 {
		return drawing
	}
	return 0
}

func matchingDepth(c *hwmodel.SwitchConfig) int {
	doublings := math.Log2(float64(c.Ports))
	if c.Pipelined {
		return int(math.Round(2 + doublings + math.Log2(float64(c.Lanes.Classes()))))
	}
	// Credits, lanes and queues surround the matchers. Those of all classes and planes follow each other.
	matchers := float64(c.Lanes.Classes() * c.Speedup)
	return int(math.Round(3 + 2*doublings + matchers*matcherDepth(c)))
}

func matcherDepth(c *hwmodel.SwitchConfig) float64 {
	ports := float64(c.Ports)
	if c.Matcher == "wavefront" {
		return 1.2 * ports
	}
	first := 1.9 * math.Cbrt(ports*ports)
	if c.Matcher == "pim" {
		first *= 2.7
	}
	const later = 0.6 // of the first iteration's depth
	return first * (1 + later*float64(min(c.Iterations, c.Ports)-1))
}

// DepthNote goes with figures in seconds, which hold only if the switches can be built for their clock.
// It is empty if none of the runs has a depth.
func DepthNote(runs ...*Result) string {
	var depths []int
	for _, r := range runs {
		if r != nil && r.LogicDepth > 0 {
			depths = append(depths, r.LogicDepth)
		}
	}
	if depths == nil {
		return ""
	}
	levels := fmt.Sprint(slices.Min(depths))
	if slices.Max(depths) > slices.Min(depths) {
		levels += fmt.Sprint(" to ", slices.Max(depths))
	}
	return "The switch has a logic depth of about " + levels + " LUTs, where an FPGA at 250 MHz allows 8. " +
		"That is an estimate; `hwsim synth` measures it."
}
