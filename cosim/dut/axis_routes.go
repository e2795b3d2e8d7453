package dut

import (
	"math/bits"
	"slices"

	"hwsim/cosim/axis"
	"hwsim/hwmodel"
	"hwsim/internal/suggest"
)

// The keys in this file say where a packet goes.

// placeOf reads a key such as "data[5:4]", which names bits of one of the inputs' signals.
func (w *wrapper) placeOf(s *axis.Switch, key, text, signal string) (place axis.Bits, inverted bool, err error) {
	name, place, inverted := parseName(text)
	width := s.In.Bits[signal]
	if place.Count == 0 {
		place.Count = width
	}
	if name != signal && name != signal[1:] || width == 0 || place.Low+place.Count > width {
		const text = `want some of the %d bits of the inputs' %s, as in "%[2]s[0]"`
		return place, false, w.blame(key, text, width, w.word(signal))
	}
	return place, inverted, nil
}

// setHeader finds the bits of a first beat that hold its route and its length. A length stands in for tlast.
func (w *wrapper) setHeader(s *axis.Switch) error {
	for _, field := range []struct {
		key, text string
		place     *axis.Bits
		most      int
	}{{"route", w.packets.Route, &s.Route, 64}, {"length", w.packets.Length, &s.Length, 32}} {
		if !w.file.Has(w.table, field.key) {
			continue
		}
		place, inverted, err := w.placeOf(s, field.key, field.text, "tdata")
		if err != nil {
			return err
		}
		if inverted || place.Count > field.most {
			return w.blame(field.key, "want up to %d bits, not inverted", field.most)
		}
		*field.place = place
	}
	switch {
	case s.Route.Count > 0 && s.In.Bits["tdest"] > 0:
		return w.blame("route", "the inputs have tdest too; leave one out, or put tdest under `ignore`")
	case s.Length.Count == 0 && w.packets.LengthCounts != "":
		return w.blame("length_counts", "it needs `length`")
	case s.Length.Count == 0:
		return nil
	case s.Length.Low < s.Route.Low+s.Route.Count && s.Route.Low < s.Length.Low+s.Length.Count:
		return w.blame("length", "it overlaps `route`")
	case s.Resizes():
		return w.blame("length", "a length in beats is not supported where the sides differ in width")
	case w.packets.LengthCounts == "all":
		s.LengthExtra = 1
	}
	s.In.Bits["tlast"], s.Out.Bits["tlast"] = 1, 1
	return nil
}

// setReach finds the outputs of each input.
func (w *wrapper) setReach(s *axis.Switch) error {
	keys, inputs, outputs := &w.packets, s.Links(s.In), s.Links(s.Out)
	if keys.Reach == nil && keys.Closed == nil {
		return nil
	}
	s.Reach = slices.Repeat([]uint64{hwmodel.Mask(outputs)}, inputs)
	lists, ok := numberLists(keys.Reach)
	absent := func(output uint64) bool { return output >= uint64(outputs) }
	if keys.Reach != nil && (!ok || len(lists) != inputs || slices.ContainsFunc(slices.Concat(lists...), absent)) {
		return w.blame("reach", "want a list of outputs, from 0 to %d, for each of the %d inputs", outputs-1, inputs)
	}
	for input, list := range lists {
		s.Reach[input] = 0
		for _, output := range list {
			s.Reach[input] |= 1 << output
		}
	}
	for _, input := range keys.Closed {
		if input >= inputs || s.In.Credits > 0 || s.Channels > 1 {
			return w.blame("closed", "want inputs from 0 to %d, with neither credits nor lanes", inputs-1)
		}
		s.Reach[input] = 0
	}
	if slices.Max(s.Reach) == 0 {
		return w.blame("", "`reach` and `closed` leave no input with an output, so there is nothing to check")
	}
	if keys.Reach != nil {
		s.Unchecked = append(s.Unchecked, "pairs outside reach")
	}
	return nil
}

// setMulticast reads whether tdest is a mask of outputs, or has no say as each packet goes to all.
func (w *wrapper) setMulticast(s *axis.Switch) error {
	switch w.packets.Multicast {
	case nil, false:
	case true:
		s.Multicast = true
	case "all":
		s.Multicast, s.Shift = true, min(s.RouteBits(), 64)
	default:
		return w.blame("multicast", `want true, false or "all"`)
	}
	return nil
}

// setRoutes finds the values of tdest that lead to each output.
func (w *wrapper) setRoutes(s *axis.Switch) error {
	outputs, width := s.Links(s.Out), s.RouteBits()
	given, ok := numberLists(w.packets.Routes)
	empty := func(routes []uint64) bool { return len(routes) == 0 }
	several := func(outputs uint64) bool { return bits.OnesCount64(outputs) > 1 }
	fixed := s.Reach != nil && !slices.ContainsFunc(s.Reach, several)
	switch {
	case w.packets.Routes != nil && s.Multicast:
		return w.blame("routes", "with `multicast`, bit n of tdest leads to output n")
	case w.packets.Routes != nil && (!ok || len(given) != outputs || slices.ContainsFunc(given, empty)):
		return w.blame("routes", "want a tdest, or a list of them, for each of the %d outputs", outputs)
	case given == nil && min(width, 64) <= s.Shift && (s.Multicast || fixed):
		s.Routes, s.Shift = slices.Repeat([][]uint64{{0}}, outputs), min(width, 64) // there is nothing to choose
		return nil
	}
	seen := map[uint64]bool{}
	for output := range outputs {
		routes := []uint64{uint64(output)}
		if given != nil {
			routes = given[output]
		} else if s.Multicast {
			routes[0] = 1 << output
		}
		for i, route := range routes {
			routes[i] = route << s.Shift
			if route > 0 && bits.Len64(route)+s.Shift > min(width, 64) {
				const text = "the inputs' tdest has %d bits, too few for %d, which leads to output %d; " +
					"see the keys `route`, `multicast` and `reach`%s"
				return w.blame("", text, width, routes[i], output, w.listing())
			}
			if seen[route] {
				return w.blame("routes", "the tdest %d is given twice", route)
			}
			seen[route] = true
		}
		s.Routes = append(s.Routes, routes)
	}
	carriesOnly := outputs == 1 && given == nil && w.packets.Unroutable == nil && s.OutputDest == axis.Same
	if carriesOnly && !s.Multicast || s.Shift > width {
		s.Shift = min(width, 64)
	}
	return nil
}

func (w *wrapper) setUnroutable(s *axis.Switch) error {
	output, isNumber := w.packets.Unroutable.(int64)
	text, _ := w.packets.Unroutable.(string)
	switch {
	case w.packets.Unroutable == nil:
		s.Unroutable = axis.Unknown
	case suggest.Same(text, "drop"):
		s.Unroutable = axis.Dropped
	case isNumber && 0 <= output && output < int64(s.Links(s.Out)):
		s.Unroutable = int(output)
	default:
		return w.blame("unroutable", `want "drop", or an output from 0 to %d`, s.Links(s.Out)-1)
	}
	return nil
}

// setDrop reads the rules by which the design drops whole packets.
func (w *wrapper) setDrop(s *axis.Switch) error {
	keys := w.packets.Drop
	s.Drop = axis.Drop{LongerThan: keys.LongerThan, WhenHolding: keys.WhenHolding}
	switch {
	case keys.WhenHolding > 0 && s.Multicast:
		return w.blame("drop", "when_holding is not supported together with `multicast`")
	case keys.LongerThan > 0 && (s.In.Bits["tlast"] == 0 || s.Unframed || keys.LongerThan >= s.LongestCounted()):
		return w.blame("drop", "no packet can have more than %d beats", keys.LongerThan)
	case keys.LongerThan > 0 && (s.Longest > 0 || keys.LongerThan < s.Grain()):
		return w.blame("drop", "longer_than takes the place of `longest`, and must allow a whole output beat")
	case !w.file.Has(w.table, "drop", "marked"):
		return nil
	}
	place, inverted, err := w.placeOf(s, "drop", keys.Marked, "tuser")
	if err != nil {
		return err
	}
	if place.Count > 1 {
		return w.blame("drop", `marked is one bit, as in "tuser[0]"`)
	}
	s.Drop.Mark = place
	if !inverted {
		s.Drop.MarkValue = 1
	}
	return nil
}
