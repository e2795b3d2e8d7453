package dut

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/verilator"
)

// The table [axis] finds its links by the names that AXI4-Stream gives to signals.

// set is the ports whose names differ in the signal alone, such as s0_axis_tdata and
// s0_axis_tvalid. It holds as many streams as its tvalid has bits.
type set struct {
	name  string // that of its tvalid
	ports map[string]*verilator.Port
}

var (
	streamPort = regexp.MustCompile(`(?i)^(.*)(t(?:valid|ready|data|keep|strb|last|id|dest|user))([\d_].*)?$`)
	direction  = regexp.MustCompile(`(?i)_(i|o|in|out)$`)
)

// stem returns what the ports of one bus have in common, given the text before and after a signal's name.
// In s_tvalid_i and s_tready_o, or i_s_tvalid and o_s_tready, the direction is no part of it.
func stem(before, after string) string {
	return strings.TrimPrefix(strings.TrimPrefix(before, "i_"), "o_") + "*" + direction.ReplaceAllString(after, "")
}

// findSets collects those whose tvalid has this direction.
func (w *wrapper) findSets(way string) (sets []set) {
	byStem := map[string]map[string]*verilator.Port{}
	for i := range w.ports {
		p := &w.ports[i]
		m := streamPort.FindStringSubmatch(p.Name)
		if m == nil || w.Tie[p.Name] != nil {
			continue
		}
		signal, stem := strings.ToLower(m[2]), stem(m[1], m[3])
		if (p.Direction == way) == (signal == "tready") {
			continue
		}
		if byStem[stem] == nil {
			byStem[stem] = map[string]*verilator.Port{}
		}
		byStem[stem][signal] = p
	}
	for _, ports := range byStem {
		if valid := ports["tvalid"]; valid != nil {
			sets = append(sets, set{valid.Name, ports})
		}
	}
	return sets
}

// findSide collects the streams whose tvalid has this direction, and a name that begins with one of the patterns.
// They follow the order of the patterns, and then that of the numbers in their names.
func (w *wrapper) findSide(key, way string, patterns []string) (*side, error) {
	rank := func(of set) int {
		return slices.IndexFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern+"*", of.name) // a malformed pattern matches nothing
			return matches
		})
	}
	sets := slices.DeleteFunc(w.findSets(way), func(of set) bool { return len(patterns) > 0 && rank(of) < 0 })
	slices.SortFunc(sets, func(a, b set) int { return cmp.Or(rank(a)-rank(b), byNumbers(a.name, b.name)) })
	if len(sets) == 0 {
		const text = "found no AXI4-Stream %s: want ports with tvalid and tdata in their names, " +
			"or [stream] in place of [axis]%s"
		return nil, w.file.Blame(key, text, way, w.listing())
	}
	s := &side{key: key, lanes: 1}
	for _, set := range sets {
		links, err := w.linksOf(key, set)
		if err != nil {
			return nil, err
		}
		s.links = append(s.links, links...)
	}
	return s, w.measure(s)
}

// linksOf shares out a set's ports.
func (w *wrapper) linksOf(key string, s set) ([]link, error) {
	links := newLinks(s.ports["tvalid"].Width())
	for _, signal := range slices.Sorted(maps.Keys(s.ports)) {
		p := s.ports[signal]
		parts := wholePort(p).share(len(links))
		if slices.Contains(w.Ignore, signal) {
			links[0][signal] = wholePort(p).part // it needs only its default, whatever its width
			continue
		}
		if parts == nil || (signal == "tready" || signal == "tlast") && parts[0].Count > 1 {
			const text = "%s has %d bits, which does not suit the %d streams of %s; tie it, or put %s under `ignore`"
			return nil, w.file.Blame(key, text, p.Name, p.Width(), len(links), s.name, signal)
		}
		for i, l := range links {
			l[signal] = parts[i]
		}
	}
	return links, nil
}

func newLinks(count int) []link {
	links := make([]link, count)
	for i := range links {
		links[i] = link{}
	}
	return links
}
