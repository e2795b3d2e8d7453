package dut

import (
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"
)

// draftSide is what a draft needs to know of the inputs or the outputs.
type draftSide struct {
	streams int
	bits    map[string]int // of one stream, by the signal's name in [stream]
}

// describeAXIS tells whether the design has AXI4-Stream ports on both sides.
func (d *drafter) describeAXIS() bool {
	sets := [2][]set{d.findSets("input"), d.findSets("output")}
	if len(sets[0]) == 0 || len(sets[1]) == 0 {
		return false
	}
	var sides [2]draftSide
	for i := range sides {
		sides[i].bits = map[string]int{}
		for _, set := range sets[i] {
			streams := set.ports["tvalid"].Width()
			sides[i].streams += streams
			for signal, p := range set.ports {
				sides[i].bits[signal[1:]] = p.Width() / streams
				d.take(p.Name)
			}
		}
	}
	in, out := sides[0], sides[1]
	ignored := slices.DeleteFunc(d.disabled(), func(signal string) bool { return in.bits[signal[1:]] == 0 })
	if len(ignored) > 0 {
		d.keys = append(d.keys, "ignore = "+quoteAll(ignored)+"  # its parameters turn these off")
	}
	for _, signal := range ignored {
		delete(in.bits, signal[1:])
	}
	d.check = []string{"[axis]  # its streams are found by their names; see docs/axis.md"}
	d.describeTraffic(in, out, "t")
	return true
}

// streamWords holds the words in ports' names for each signal of [stream]. A name with several means the first.
var streamWords = []struct {
	signal, words string
	backward      bool
}{
	{"credit", "credit credits crd cr", true}, {"valid", "valid vld val v", false}, {"ready", "ready rdy", true},
	{"last", "last tail eop eof", false}, {"first", "first head sop sof", false},
	{"dest", "dest dst destination sel", false}, {"keep", "keep be", false}, {"strb", "strb", false},
	{"lane", "vc lane vcid", false}, {"id", "id idx src source", false}, {"user", "user", false},
	{"data", "data dat flit payload", false},
}

// meaning returns the signal of [stream] that a name stands for, or "", and whether it runs against the beats.
func (s signal) meaning() (signal string, backward bool) {
	if s.is("credit credits crd cr") && s.is("vc lane vcid") {
		return "credit_lane", true
	}
	for _, known := range streamWords {
		if s.is(known.words) {
			return known.signal, known.backward
		}
	}
	return "", false
}

// namedSignals returns those of the streams whose valid has a direction.
func (d *drafter) namedSignals(way string) map[string][]signal {
	found, holders := map[string][]signal{}, []string{}
	all := d.signals()
	for _, s := range all {
		if meaning, _ := s.meaning(); meaning == "valid" {
			holders = append(holders, s.name)
		}
	}
	var whole []string // signals, whose fields are no signals of their own
	for _, s := range all {
		meaning, backward := s.meaning()
		isPart := slices.ContainsFunc(whole, func(name string) bool { return strings.HasPrefix(s.name, name+".") })
		hasValid := slices.ContainsFunc(holders, func(name string) bool { return strings.HasPrefix(name, s.name+".") })
		if meaning != "" && (s.direction == way) != backward && !isPart && !hasValid {
			found[meaning] = append(found[meaning], s)
			whole = append(whole, s.name)
		}
	}
	valid := found["valid"]
	for meaning, signals := range found {
		if len(signals) > len(valid) { // some belong to no stream
			signals = slices.DeleteFunc(signals, func(s signal) bool { return !slices.ContainsFunc(valid, s.sharesStem) })
		}
		slices.SortFunc(signals, func(a, b signal) int { return byNumbers(a.name, b.name) })
		found[meaning] = signals
	}
	maps.DeleteFunc(found, func(_ string, signals []signal) bool { return len(signals) != len(valid) })
	return found
}

// sharesStem tells whether two names begin with the same word, as rx_valid and rx_data do.
func (s signal) sharesStem(other signal) bool {
	first := func(name string) string { return nameWord.FindString(snakeCase(name)) }
	return first(s.name) == first(other.name)
}

// describeStreams tells whether the design has ports like valid and data on both sides.
func (d *drafter) describeStreams() bool {
	found := [2]map[string][]signal{d.namedSignals("input"), d.namedSignals("output")}
	if found[0]["data"] == nil || found[1]["data"] == nil {
		return false
	}
	d.check = []string{"[stream]  # see docs/axis.md"}
	var sides [2]draftSide
	for i, key := range []string{"inputs", "outputs"} {
		side := draftSide{bits: map[string]int{}}
		for _, valid := range found[i]["valid"] {
			side.streams += valid.bits
		}
		var named table
		for _, k := range new(sideKeys).signals() {
			meaning, signals := strings.TrimPrefix(k.signal, "t"), found[i][strings.TrimPrefix(k.signal, "t")]
			var names []string
			for _, s := range signals {
				names = append(names, s.name)
			}
			if names != nil {
				named.set(meaning, quoteSome(names))
				side.bits[meaning] = signals[0].bits / found[i]["valid"][0].bits
				d.take(names...)
			}
		}
		sides[i] = side
		d.check = append(d.check, key+" = "+named.String())
	}
	if sides[0].bits["credit"]+sides[1].bits["credit"] > 0 {
		credits := fmt.Sprint("credits = ", d.likelyCredits())
		d.check = append(d.check, d.guess(credits, "the beats that each end has room for"))
	}
	d.describeTraffic(sides[0], sides[1], "")
	return true
}

func (d *drafter) likelyCredits() int {
	for _, name := range d.header.names {
		if likeDepth.MatchString(snakeCase(name)) && d.values[name] > 0 {
			return d.values[name]
		}
	}
	return 4
}

var likeOutputClock = regexp.MustCompile(`^(m|out|output|rd?|tx|dst)\d*_|_(m|out|rd|tx|dst)(_i)?$|^(rd?|o|m)cl`)

// describeTraffic adds the keys of both tables. In that of [axis], the names of signals have the prefix t.
func (d *drafter) describeTraffic(in, out draftSide, prefix string) {
	d.Found = fmt.Sprintf("streams of %d bits, %d in and %d out", in.bits["data"], in.streams, out.streams)
	add := func(line string) { d.check = append(d.check, line) }
	clocks := d.basicPorts(nil, nil, likeClock)
	ofOutputs := slices.DeleteFunc(slices.Clone(clocks), func(name string) bool {
		return strings.Contains(name, ".") || !likeOutputClock.MatchString(snakeCase(name))
	})
	if len(ofOutputs) > 0 && len(ofOutputs) < len(clocks) {
		add(d.guess("output_clock = "+quoteSome(ofOutputs), "it runs apart from the inputs' clock"))
	}
	lite, noLite := d.findLite()
	for _, part := range lite {
		d.take(part.port.Name)
	}
	if noLite == nil {
		add(d.guess("writes = []", "what to write over AXI4-Lite after each reset, as [[address, value]]"))
	}
	outputBits, dest := bits.Len(uint(out.streams-1)), in.bits["dest"]
	switch {
	case out.streams == 1:
	case dest == 0 && in.streams == 1 && prefix != "":
		add(d.guess(`multicast = "all"`, "every packet leaves by every output"))
	case dest == 0 && noLite != nil:
		route := fmt.Sprintf(`route = "data[%d:0]"`, outputBits-1)
		add(d.guess(route, "the bits of a packet's first beat that name its output"))
	case dest > outputBits && dest-outputBits == out.bits["dest"]:
		add(d.guess(fmt.Sprint("shift = ", dest-outputBits), "the top bits of the destination name the output"))
	case dest > outputBits && dest == out.streams:
		add(d.guess("multicast = true", "the destination is a mask of outputs; leave this out if it is a number"))
	case dest > outputBits:
		add(d.guess("shift = 0", fmt.Sprintf("%d if the top bits of the destination name the output", dest-outputBits)))
	}
	if dest > 0 && out.bits["dest"] > 0 {
		add(d.guess(fmt.Sprintf(`output_%sdest = "same"`, prefix), `or "input" or "output", for that port's number`))
	}
	if prefix == "" && in.bits["id"] == 0 && out.bits["id"] > 0 {
		add(d.guess(`output_id = "input"`, "the outputs' id is the number of the input"))
	}
	add(`# waive = ["interleaving"]  # a failure names the rule that would allow it`)
	if in.bits["last"] > 0 {
		add("# longest = 300  # beats of the longest packet to send; set it to the design's limit")
	}
	add("# min_fairness = 0.99  # fails a design that shares an output unevenly")
}

// describeUnknown leaves the table of streams to the user.
func (d *drafter) describeUnknown() {
	d.Found = "no streams or arbiter that the ports' names show"
	for _, p := range d.ports {
		if p.Width() >= 8 { // it is more likely to hold streams than a setting
			d.take(p.Name)
		}
	}
	d.check = comment(strings.ReplaceAll(d.listing(), "\n", ". ")[1:] + ".")
	d.check = append(d.check, `# For an arbiter, put check = "properties" and its pins in place of this table.`)
	d.check = append(d.check, "[stream]")
	for _, key := range []string{"inputs", "outputs"} {
		line := key + ` = { valid = "?", ready = "?", data = "?" }`
		d.check = append(d.check, d.guess(line, "name their ports, fields or bits"))
	}
}
