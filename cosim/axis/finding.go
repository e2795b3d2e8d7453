package axis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/pins"
)

// finding is a violation, with what advice on it needs.
type finding struct {
	*cosim.Violation
	rule   string  // that it breaks, or ""
	packet *packet // that it is about, or nil
}

// violation returns one of a rule, in the cycle that was last observed.
func (b *scoreboard) violation(rule string, p *packet, format string, args ...any) *finding {
	v := &cosim.Violation{Kind: rule, Cycle: b.cycle - 1, Message: fmt.Sprintf(format, args...), Bus: b.bus}
	v.Kind = cmp.Or(kindOf[rule], rule)
	v.First, v.Frames = b.trace()
	return &finding{v, rule, p}
}

// unwaivable returns a violation of a kind, which no waiver allows.
func (b *scoreboard) unwaivable(kind, format string, args ...any) *finding {
	f := b.violation("", nil, format, args...)
	f.Kind = kind
	return f
}

// saying gives a finding its message.
func (f *finding) saying(format string, args ...any) *finding {
	f.Message = fmt.Sprintf(format, args...)
	return f
}

// trace returns the last cycles that were observed.
func (b *scoreboard) trace() (first int64, frames pins.Frames) {
	first, frames = max(b.cycle-tracedCycles, 0), b.bus.Frames(0)
	for cycle := first; cycle < b.cycle; cycle++ {
		frames.Words = append(frames.Words, b.history.At(int(cycle%tracedCycles))...)
	}
	return first, frames
}

// found notes a violation, unless an earlier one stands.
func (b *scoreboard) found(f *finding) {
	if b.verdict == nil && b.mismatch != nil {
		f = b.diagnose()
	}
	b.verdict = cmp.Or(b.verdict, f)
}

// addAdvice says how the design file would allow what was found.
func (r *run) addAdvice(f *finding) {
	stimulus, p := r.newcomer, f.packet
	ownName := slices.Contains([]string{interleaving, starvation, handshake}, f.rule) || kindOf[f.rule] != ""
	if ownName {
		stimulus = ""
	}
	f.Waive, f.Advice = advise(f.rule, stimulus)
	switch {
	case r.briefResets || f.rule == validInReset:
		const text = "if the design needs a reset of more than %s, set `shortest_reset`; %s"
		f.Advice = fmt.Sprintf(text, count(r.ShortestReset, "cycle"), f.Advice)
	case p != nil && p.length() > r.proven && r.proven > 0 && !ownName:
		const text = "no packet of more than %s has come through: if that is the design's limit, set `longest`; %s"
		f.Advice = fmt.Sprintf(text, countBeats(r.proven), f.Advice)
	case r.packets == 0 && (f.rule == stall || f.rule == loss):
		f.Advice = "if the design is just slow to start, raise `timeout`; " + f.Advice
	}
	r.phrase(f)
}

// phrase puts a finding in the words of the design file.
func (s *Switch) phrase(f *finding) {
	f.Advice = s.Phrase(strings.TrimSuffix(f.Advice, "; "))
	if f.Kind != cosim.Assertion {
		f.Message = s.nameLanes(s.Phrase(f.Message))
	}
}

// advise says how a design file would allow a violation of a rule. The violation came with
// a kind of stimulus that was new to the design, unless that is "".
func advise(rule, stimulus string) (name, advice string) {
	switch {
	case stimulus != "":
		const text = "if the design need not take %s, add %q to `waive` in [axis]"
		return stimulus, fmt.Sprintf(text, stimulusText[stimulus], stimulus)
	case rule != "":
		return rule, fmt.Sprintf("if that is meant, add %q to `waive` in [axis]", rule)
	}
	return "", ""
}

var (
	signalName = regexp.MustCompile(`\bt(valid|ready|data|keep|strb|last|first|id|dest|user)\b`)
	streamName = regexp.MustCompile(`\b(input|output) \d+`)
)

// Phrase puts a text in the words of the design file's table: [stream] has data where [axis] has tdata.
func (s *Switch) Phrase(text string) string {
	if s.Table == "" {
		return text
	}
	return signalName.ReplaceAllString(strings.ReplaceAll(text, "[axis]", "["+s.Table+"]"), "$1")
}

// nameLanes has a text name each stream by its link and lane.
func (s *Switch) nameLanes(text string) string {
	if s.channels() == 1 {
		return text
	}
	return streamName.ReplaceAllStringFunc(text, func(name string) string {
		side, digits, _ := strings.Cut(name, " ")
		stream, _ := strconv.Atoi(digits)
		return fmt.Sprintf("%s %d lane %d", side, s.link(stream), stream%s.Channels)
	})
}
