package dut

import (
	"cmp"
	"slices"

	"hwsim/hwmodel"
)

// The table [stream] names the signals of its links.

// sideKeys is its table `inputs` or `outputs`.
type sideKeys struct {
	Count int `toml:"count" range:"1 64"`

	Valid []string `toml:"valid"`
	Data  []string `toml:"data"`
	Last  []string `toml:"last"`
	First []string `toml:"first"`
	Dest  []string `toml:"dest"`
	Keep  []string `toml:"keep"`
	Strb  []string `toml:"strb"`
	ID    []string `toml:"id"`
	User  []string `toml:"user"`
	Lane  []string `toml:"lane"`

	Ready      []string `toml:"ready"`
	Credit     []string `toml:"credit"`
	CreditLane []string `toml:"credit_lane"`
}

// namedSignal is one that a design file may name.
type namedSignal struct {
	signal   string
	texts    []string
	backward bool // it runs against the beats
}

func (k *sideKeys) signals() []namedSignal {
	return []namedSignal{
		{"tvalid", k.Valid, false}, {"tdata", k.Data, false}, {"tlast", k.Last, false}, {"tfirst", k.First, false},
		{"tdest", k.Dest, false}, {"tkeep", k.Keep, false}, {"tstrb", k.Strb, false}, {"tid", k.ID, false},
		{"tuser", k.User, false}, {"lane", k.Lane, false},
		{"tready", k.Ready, true}, {"credit", k.Credit, true}, {"credit_lane", k.CreditLane, true},
	}
}

var opposite = map[string]string{"input": "output", "output": "input"}

// namedSide collects the links whose valid has this direction.
func (w *wrapper) namedSide(key, way string, keys *sideKeys) (*side, error) {
	if len(keys.Valid) == 0 || len(keys.Data) == 0 {
		return nil, w.file.Blame(key, `want at least { valid = "...", data = "..." }%s`, w.listing())
	}
	s := &side{key: key}
	for _, named := range keys.signals() {
		direction := way
		if named.backward {
			direction = opposite[way]
		}
		var references []reference
		for _, text := range named.texts {
			found, err := w.refer(key, text, direction)
			if err != nil {
				return nil, err
			}
			references = append(references, found...)
		}
		if named.signal == "tvalid" {
			s.links = newLinks(cmp.Or(keys.Count, w.countLinks(references, keys)))
		}
		if err := w.shareOut(s, named.signal, references); err != nil {
			return nil, err
		}
	}
	if err := w.setLanes(s); err != nil {
		return nil, err
	}
	return s, w.measure(s)
}

// countLinks returns how many the signal valid stands for.
func (w *wrapper) countLinks(valid []reference, keys *sideKeys) (links int) {
	each := 1
	if len(keys.Lane) == 0 {
		each = max(w.Stream.Lanes, 1)
	}
	for _, r := range valid {
		if r.slice.Count == 0 {
			links += r.structs() * max(r.Count/each, 1)
		} else {
			links += max(r.structs(), r.port.Width()/r.port.Bits)
		}
	}
	return min(links, hwmodel.MaxPorts+1)
}

// shareOut gives each of a side's links its part of a signal.
func (w *wrapper) shareOut(s *side, signal string, references []reference) error {
	if len(references) == 0 {
		return nil
	}
	if len(s.links) > hwmodel.MaxPorts {
		return w.file.Blame(s.key, "valid has bits for more than %d streams", hwmodel.MaxPorts)
	}
	if len(s.links)%len(references) != 0 {
		const text = "%s names %d ports, which does not suit the %d streams of valid"
		return w.file.Blame(s.key, text, w.word(signal), len(references), len(s.links))
	}
	each := len(s.links) / len(references)
	for i, r := range references {
		parts := r.share(each)
		if parts == nil {
			const text = "%s: %s has %d bits, which do not give that to each of %d streams"
			return w.file.Blame(s.key, text, w.word(signal), r.port.Name, r.port.Width(), each)
		}
		for j, p := range parts {
			s.links[i*each+j][signal] = p
		}
	}
	return nil
}

// setLanes finds how many a side's links have, and makes sure that the signals of the handshake suit that.
func (w *wrapper) setLanes(s *side) error {
	l := s.links[0]
	s.lanes = max(w.Stream.Lanes, 1)
	if l.has("lane") && w.Stream.Lanes == 0 {
		s.lanes = max(l["tready"].Count, l["credit"].Count)
		if s.lanes <= 1 {
			s.lanes = 1 << min(l["lane"].Count, 7)
		}
	}
	if l.has("tready") && l.has("credit") {
		return w.file.Blame(s.key, "want ready or credit, not both")
	}
	if l.has("credit_lane") && !l.has("credit") {
		return w.file.Blame(s.key, "credit_lane needs a credit")
	}
	perLane := func(unless string) int {
		if l.has(unless) {
			return 1
		}
		return s.lanes
	}
	wanted := map[string]int{
		"tvalid": perLane("lane"), "tready": s.lanes, "credit": perLane("credit_lane"), "tlast": 1, "tfirst": 1,
	}
	for _, l := range s.links {
		for _, signal := range []string{"tvalid", "tready", "credit", "tlast", "tfirst"} {
			if l.has(signal) && l[signal].Count != wanted[signal] {
				const text = "%s has %d bits for each of %d links with %d lanes; want %d"
				return w.file.Blame(s.key, text, w.word(signal), l[signal].Count, len(s.links), s.lanes, wanted[signal])
			}
		}
		for _, signal := range []string{"lane", "credit_lane"} {
			if bits := l[signal].Count; l.has(signal) && bits < 7 && 1<<bits < s.lanes {
				return w.file.Blame(s.key, "%s has %d bits, too few for %d lanes", signal, bits, s.lanes)
			}
		}
	}
	return nil
}

// mostCredits is as many as the bench can count.
const mostCredits = 1 << 16

// setCredits gives each side with a signal credit its count.
func (w *wrapper) setCredits(in, out *side) error {
	counts, _ := numbers(w.Stream.Credits)
	if len(counts) == 1 {
		counts = append(counts, counts[0])
	}
	sound := len(counts) == 2 && slices.Min(counts) > 0 && slices.Max(counts) <= mostCredits
	for i, s := range []*side{in, out} {
		if s.Bits["credit"] == 0 {
			continue
		}
		if !sound {
			const text = "want the beats that each end of a link has room for, from 1 to %d, or [inputs, outputs]"
			return w.file.Blame("stream.credits", text, mostCredits)
		}
		s.Credits = int(counts[i])
	}
	if w.Stream.Credits != nil && in.Credits+out.Credits == 0 {
		return w.file.Blame("stream.credits", "neither inputs nor outputs name a signal `credit`")
	}
	return nil
}
