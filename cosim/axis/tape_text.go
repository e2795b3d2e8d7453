package axis

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/replay"
	"hwsim/hwmodel"
)

// traitWords are those that the line of a packet may end with. Its beats tell the other traits that matter.
var traitWords = []struct {
	word  string
	trait trait
}{{"unroutable", unroutable}, {"marked", marked}, {"oversize", oversize}, {"plain", patterns}}

// Shape implements replay.Stimulus.
func (t *Tape) Shape() string {
	shape := fmt.Sprintf("inputs=%d outputs=%d", t.design.In.Ports, t.design.Out.Ports)
	for _, f := range t.beatFields(make(pins.Frame, t.stimulus.words)) {
		shape += fmt.Sprintf(" %s=%d", f.Name, f.Bits)
	}
	return shape
}

func (t *Tape) beatFields(beat pins.Frame) (fields []replay.Field) {
	for _, f := range t.stimulus.fields() {
		if f.bits > 0 && f != &t.stimulus.last {
			fields = append(fields, replay.Field{Name: f.name, Bits: f.bits, Words: f.of(beat)})
		}
	}
	return fields
}

// runFields names the words of a run's handshakes: pause, stall and wary.
func (t *Tape) runFields(words []uint64) []replay.Field {
	return []replay.Field{
		{Name: "pause", Bits: t.design.In.Ports, Words: words[0:1]},
		{Name: "stall", Bits: t.design.Out.Ports, Words: words[1:2]},
		{Name: "wary", Bits: t.design.Out.Ports, Words: words[2:3]},
	}
}

// Write implements replay.Stimulus.
func (t *Tape) Write(to io.Writer) error {
	for _, s := range t.steps {
		if _, err := io.WriteString(to, t.lines(s)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tape) lines(s step) string {
	switch s.verb {
	case resetVerb:
		return fmt.Sprintln(s.verb, s.cycles, s.grace)
	case blockVerb:
		return fmt.Sprintln(s.verb, s.lane)
	case clocksVerb:
		return fmt.Sprintln(s.verb, s.clocks[0], s.clocks[1])
	case drainVerb:
		if s.shakes.wary != 0 {
			return fmt.Sprintln(s.verb, s.cycles, "wary")
		}
		return fmt.Sprintln(s.verb, s.cycles)
	case runVerb:
		fields := t.runFields([]uint64{s.shakes.pause, ^s.shakes.ready, s.shakes.wary})
		isLow := func(f replay.Field) bool { return f.Words[0]&hwmodel.Mask(f.Bits) == 0 }
		return replay.Line(fmt.Sprint(s.verb, " ", s.cycles), slices.DeleteFunc(fields, isLow)...)
	case sendVerb:
		return t.packetLines(s.packet)
	}
	return fmt.Sprintln(s.verb)
}

func (t *Tape) packetLines(p *packet) string {
	var outputs []string
	if p.to != Dropped {
		for output := range members(1<<p.to | p.also) {
			outputs = append(outputs, strconv.Itoa(output))
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %d to %s tdest=%#x", sendVerb, p.from, cmp.Or(strings.Join(outputs, ","), "none"), p.tdest)
	for _, w := range traitWords {
		if p.traits.has(w.trait) || w.trait == patterns && p.traits&common != 0 {
			text.WriteString(" " + w.word)
		}
	}
	text.WriteString("\n")
	for index := range p.beats.Len() {
		text.WriteString(replay.Line("  beat", t.beatFields(p.beats.At(index))...))
	}
	return text.String()
}

// Add implements replay.Stimulus.
func (t *Tape) Add(words []string) (err error) {
	if words[0] == "beat" {
		return t.addBeat(words[1:])
	}
	s := step{verb: verb(words[0])}
	switch s.verb {
	case sendVerb:
		s.packet, err = t.readPacket(words)
	case runVerb:
		s.cycles, s.shakes, err = t.readRun(words)
	case drainVerb:
		s.shakes = calm()
		if slices.Contains(words, "wary") {
			s.shakes = wary()
		}
		s.cycles, err = replay.Count(words, 1)
	case resetVerb:
		s.cycles, s.grace, err = readTwo(words)
		if err == nil && min(s.cycles, s.grace) < t.design.ShortestReset {
			err = fmt.Errorf("the design's `shortest_reset` is %d", t.design.ShortestReset)
		}
	case clocksVerb:
		s.clocks, err = t.readClocks(words)
	case blockVerb:
		s.lane, err = replay.Count(words, 1)
		if err == nil && (t.design.Channels < 2 || s.lane >= t.design.Channels) {
			err = errors.New("want one of several lanes that the design has")
		}
	case patienceVerb, passedVerb:
	default:
		err = fmt.Errorf("want reset, send, beat, run, drain, clocks, block, patience, passed or end, not %.40q", words[0])
	}
	if err == nil && !t.add(s) {
		err = replay.ErrTooLong
	}
	return err
}

func readTwo(words []string) (first, second int, err error) {
	first, err = replay.Count(words, 1)
	if err == nil {
		second, err = replay.Count(words, 2)
	}
	return first, second, err
}

func (t *Tape) readClocks(words []string) (clocks, error) {
	const mostIdle = rateScale - rateScale/slowestPeriod
	in, out, err := readTwo(words)
	if err == nil && (!t.design.TwoClocks || max(in, out) > mostIdle) {
		err = fmt.Errorf("want a design with two clocks, and numbers up to %d", mostIdle)
	}
	return clocks{int64(in), int64(out)}, err
}

func (t *Tape) readRun(words []string) (cycles int, h handshakes, err error) {
	values := make([]uint64, 3)
	cycles, err = replay.Count(words, 1)
	if err == nil {
		err = replay.ReadFields(words[2:], t.runFields(values)...)
	}
	return cycles, handshakes{pause: values[0], ready: ^values[1], wary: values[2]}, err
}

// readPacket returns one with no beat yet.
func (t *Tape) readPacket(words []string) (*packet, error) {
	from, err := replay.Count(words, 1)
	if err != nil || len(words) < 5 || words[2] != "to" || from >= t.design.In.Ports {
		return nil, errors.New("want `send INPUT to OUTPUTS tdest=VALUE`, with an input that the design has")
	}
	p := &packet{from: from, to: Dropped, beats: pins.Frames{Stride: t.stimulus.words}}
	for name := range strings.SplitSeq(strings.TrimPrefix(words[3], "none"), ",") {
		output, err := strconv.Atoi(name)
		switch {
		case name == "":
		case err != nil || output < 0 || output >= t.design.Out.Ports || p.to != Dropped && !t.design.Multicast:
			return nil, fmt.Errorf("the design cannot send a packet to %.40q", words[3])
		case p.to == Dropped:
			p.to = output
		default:
			p.copyTo(p.also | 1<<output)
		}
	}
	tdest := make([]uint64, 1)
	if err := replay.ReadFields(words[4:5], replay.Field{Name: "tdest", Bits: 64, Words: tdest}); err != nil {
		return nil, err
	}
	p.tdest = tdest[0]
	for _, w := range traitWords {
		if slices.Contains(words[5:], w.word) {
			p.traits.add(w.trait)
		}
	}
	return p, t.design.checkRoute(p)
}

// checkRoute refuses a packet whose tdest leads elsewhere by this design file, since the design would be blamed.
func (s *Switch) checkRoute(p *packet) error {
	if p.to == Dropped || s.Multicast || p.traits.has(unroutable) && !s.routable(p.tdest) {
		return nil
	}
	if !slices.Contains(s.Routes[s.link(p.to)], p.tdest>>s.Shift<<s.Shift) {
		return fmt.Errorf("by the design file, tdest %#x does not lead to output %d", p.tdest, p.to)
	}
	return nil
}

func (t *Tape) addBeat(words []string) error {
	if len(t.steps) == 0 || t.steps[len(t.steps)-1].verb != sendVerb {
		return errors.New("a beat must follow `send`, or another beat")
	}
	p, st := t.steps[len(t.steps)-1].packet, t.stimulus
	if p.beats.Len() > 0 && st.last.bits == 0 {
		return errors.New("the design has no tlast, so a packet has one beat")
	}
	beat := make(pins.Frame, st.words)
	copy(st.keep.of(beat), st.keep.of(st.ones))
	copy(st.strobe.of(beat), st.strobe.of(st.ones))
	if err := replay.ReadFields(words, t.beatFields(beat)...); err != nil {
		return err
	}
	if !t.budget.Spend(len(beat)) {
		return replay.ErrTooLong
	}
	p.beats.Words = append(p.beats.Words, beat...)
	if !st.user.equal(p.beats.At(0), beat) {
		p.traits.add(withUserByBeat)
	}
	return nil
}

// Close implements replay.Stimulus.
func (t *Tape) Close() error {
	if slices.ContainsFunc(t.steps, func(s step) bool { return s.verb == sendVerb && s.packet.beats.Len() == 0 }) {
		return errors.New("a `send` has no beat")
	}
	return nil
}
