package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology"
)

// Failures is the value of network.failed: the links that are down, or else the share of those between switches.
type Failures struct {
	Links string // the names of their ends, as in "switch:0,switch:16;switch:1,switch:17"
	Share float64
}

// UnmarshalTOML takes a share, a pair of names, or a list of pairs. Names wait for the network.
func (f *Failures) UnmarshalTOML(value any) error {
	const want = `want pairs such as [["switch:0", "switch:16"]], or a share from 0 to under 1 such as 0.01, not %.40v`
	*f = Failures{}
	pairs, isList := value.([]any)
	if !isList {
		text, isPercent := strings.CutSuffix(fmt.Sprint(value), "%")
		share, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if isPercent {
			share /= 100
		}
		if err != nil || math.IsNaN(share) || share < 0 || share >= 1 {
			return fmt.Errorf(want, fmt.Sprint(value))
		}
		f.Share = share
		return nil
	}
	if _, isOnePair := namePair(value); isOnePair {
		pairs = []any{value}
	}
	var links []string
	for _, pair := range pairs {
		ends, ok := namePair(pair)
		if !ok {
			return fmt.Errorf(want, fmt.Sprint(pair))
		}
		links = append(links, ends[0]+","+ends[1])
	}
	f.Links = strings.Join(links, ";")
	return nil
}

func (f Failures) pairs() (pairs [][2]string) {
	for link := range strings.SplitSeq(f.Links, ";") {
		from, to, _ := strings.Cut(link, ",")
		pairs = append(pairs, [2]string{strings.TrimSpace(from), strings.TrimSpace(to)})
	}
	return pairs
}

func namePair(value any) (ends [2]string, ok bool) {
	list, _ := value.([]any)
	if len(list) != len(ends) {
		return ends, false
	}
	for i := range ends {
		ends[i], ok = list[i].(string)
		if !ok || strings.ContainsAny(ends[i], ",;") {
			return ends, false
		}
	}
	return ends, true
}

// MarshalTOML writes what UnmarshalTOML reads.
func (f Failures) MarshalTOML() ([]byte, error) {
	if f.Links == "" {
		return strconv.AppendFloat(nil, f.Share, 'f', -1, 64), nil
	}
	var pairs []string
	for _, ends := range f.pairs() {
		pairs = append(pairs, fmt.Sprintf("[%q, %q]", ends[0], ends[1]))
	}
	return []byte("[" + strings.Join(pairs, ", ") + "]"), nil
}

func (f Failures) any() bool { return f != Failures{} }

// seedDrawsFailures tells whether another seed gives another network.
func (n *Network) seedDrawsFailures() bool { return n.Failed.Share != 0 && n.FailureSeed == 0 }

// cable is a link between switches as the user knows it. A fast one of a file is several in the model.
type cable struct {
	ends  topology.Link // the lower number first
	links int
}

// fail takes the links of network.failed and of connection matrices out of the whole network, and routes the rest.
func (s *Scenario) fail(options topology.Options) error {
	cables := s.cables()
	failed, err := s.pickFailures(cables)
	if err != nil {
		return err
	}
	for _, link := range s.failedByFiles {
		if c := (cable{link, 1}); !slices.Contains(failed, c) {
			failed = append(failed, c)
		}
	}
	var down []topology.Link
	var names []string
	for _, c := range failed {
		down = append(down, slices.Repeat([]topology.Link{c.ends}, c.links)...)
		names = append(names, s.linkName(c.ends))
	}
	_, err = s.config.Network.Reroute(down, options)
	if nodes, ok := errors.AsType[topology.CutOffError](err); ok {
		return s.fallsApart(nodes, names)
	}
	if names != nil {
		s.notef("network.failed: %d of the %d links between switches: %s", len(failed), len(cables), few(names))
	}
	return err
}

func (s *Scenario) linkName(ends topology.Link) string {
	return s.Name(topology.Peer{Index: ends[0]}) + " to " + s.Name(topology.Peer{Index: ends[1]})
}

// cables lists them in order of their ends.
func (s *Scenario) cables() (cables []cable) {
	if s.links != nil {
		cables = s.links.cables()
	} else {
		for _, link := range s.config.Network.Links() {
			cables = append(cables, cable{link, 1})
		}
	}
	slices.SortFunc(cables, func(a, b cable) int { return cmp.Or(compareEnds(a, b.ends), a.links-b.links) })
	return cables
}

func compareEnds(c cable, ends topology.Link) int { return slices.Compare(c.ends[:], ends[:]) }

func (s *Scenario) pickFailures(cables []cable) (failed []cable, err error) {
	n := &s.Network
	if !n.Failed.any() {
		return nil, nil
	}
	if n.Failed.Links == "" {
		return drawFailures(cables, n.Failed.Share, cmp.Or(n.FailureSeed, s.Seed)), nil
	}
	named := map[topology.Link]int{}
	for _, names := range n.Failed.pairs() {
		ends, err := s.linkNamed(names)
		if err != nil {
			return nil, err
		}
		first, found := slices.BinarySearchFunc(cables, ends, compareEnds)
		next := first + named[ends]
		if !found {
			return nil, s.noLink(names, ends[0])
		}
		if next == len(cables) || cables[next].ends != ends {
			return nil, fmt.Errorf("%s and %s are named more often than links join them", names[0], names[1])
		}
		named[ends]++
		failed = append(failed, cables[next])
	}
	return failed, nil
}

// drawFailures takes at least one. With the same seed, a larger share takes the same ones and more.
func drawFailures(cables []cable, share float64, seed int64) []cable {
	const failureStream = 1 << 40 // apart from those of the groups and the switches
	draws := random.New(uint64(seed), failureStream)
	cables = slices.Clone(cables)
	random.Shuffle(&draws, cables)
	count := max(int(math.Round(share*float64(len(cables)))), 1)
	return cables[:min(count, len(cables))]
}

// linkNamed finds two switches. It refuses a node, which has no other link.
func (s *Scenario) linkNamed(names [2]string) (ends topology.Link, err error) {
	a, errA := s.Place(names[0])
	b, errB := s.Place(names[1])
	if err := cmp.Or(errA, errB); err != nil {
		return ends, err
	}
	if b.IsNode {
		a, b = b, a
	}
	if !a.IsNode {
		return topology.Link{min(a.Index, b.Index), max(a.Index, b.Index)}, nil
	}
	if b.IsNode || s.config.Network.Nodes[a.Index].Peer.Index != b.Index {
		return ends, fmt.Errorf("no link joins %s and %s", names[0], names[1])
	}
	return ends, s.fallsApart([]int{a.Index}, []string{names[0] + " to " + names[1]})
}

func (s *Scenario) noLink(names [2]string, at int) error {
	var neighbours []string
	for _, peer := range s.config.Network.Switches[at].Peers {
		if peer.IsSwitch() {
			neighbours = append(neighbours, s.Name(peer))
		}
	}
	const unlinked = "no link joins %s and %s; %s is linked to %s"
	linked := cmp.Or(few(slices.Compact(neighbours)), "no switch")
	return fmt.Errorf(unlinked, names[0], names[1], s.Name(topology.Peer{Index: at}), linked)
}

func (s *Scenario) fallsApart(nodes []int, links []string) error {
	var cutOff, switches []string
	for _, node := range nodes {
		cutOff = append(cutOff, s.NodeName(node))
		switches = append(switches, s.Name(s.config.Network.Nodes[node].Peer))
	}
	const apart = "the network falls apart: this cuts off %s, on %s. The links down are %s"
	return fmt.Errorf(apart, few(cutOff), few(slices.Compact(switches)), few(links))
}
