package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"hwsim/internal/table"
	"hwsim/internal/textfile"
)

// Limits on a topology file.
const (
	maxLinks   = 1 << 18
	maxLatency = 10_000
)

// The columns of a topology.
var (
	linkEnds = []table.Column{
		{Names: []string{"from", "source", "src"}},
		{Names: []string{"to", "target", "destination", "dst", "dest"}},
	}
	linkProperties = []table.Column{
		{
			Names: []string{
				"latency", "delay", "lat", "link_latency", "link_delay", "propagation_delay", "prop_delay",
			},
			IsUnit: times().isUnit, Guarded: true,
		},
		{
			Names: []string{
				"rate", "bandwidth", "bw", "speed", "capacity", "data_rate", "bit_rate",
				"link_rate", "link_bandwidth", "link_speed", "link_capacity", "gbps", "mbps",
			},
			IsUnit: rates().isUnit,
		},
	}
)

// nodeName matches the names that only a node may have.
var nodeName = regexp.MustCompile(`^(?i)(node|host|server|gpu|nic)`)

// linkFile is a topology as a file gives it.
type linkFile struct {
	path            string
	links           []fileLink
	nodes, switches roster
	slowest         float64 // of the links' rates, or 0 if they have none
	relative        bool    // the rates have no unit
	nodesAdded      bool    // it has switches alone, and each was given network.p

	units []*unit // in the order of their first mention
	byKey map[string]*unit
	spelt map[string]*unit // by each spelling so far, which is quicker
}

// fileLink is a row.
type fileLink struct {
	from, to *unit
	line     int
	delay    float64 // in cycles, or 0 if the row has none
	timed    bool    // in nanoseconds instead
	rate     float64 // in Gb/s, or 0 if the row has none
}

// unit is what a name in the file stands for.
type unit struct {
	name     string // as it is first spelt
	isNode   bool
	declared bool // the name says whether it is
	links    int
	index    int // in its roster
}

// readLinks reads the topology file, if there is one, and takes the links' rate from it.
func (s *Scenario) readLinks() *keyError {
	if s.Network.Topology != "file" || s.Network.File == "" {
		return nil
	}
	path := textfile.Resolve(s.folder, s.Network.File)
	f := &linkFile{path: path, byKey: map[string]*unit{}, spelt: map[string]*unit{}}
	times, rates := times(), rates()
	err := s.readTable(f.path, linkEnds, linkProperties, func(row []table.Cell) error {
		link := fileLink{line: row[0].Line}
		errEnds := f.readEnds(&link, row[0].Text, row[1].Text)
		errDelay := link.readDelay(row[2], times)
		errRate := f.readRate(&link, row[3], rates)
		f.links = append(f.links, link)
		return cmp.Or(errEnds, errDelay, errRate)
	})
	if err == nil {
		err = s.identifyUnits(f)
	}
	if err == nil {
		err = s.settleRates(f)
	}
	if err != nil {
		return blameFile("network.file", err)
	}
	s.links = f
	return nil
}

func (f *linkFile) readEnds(link *fileLink, from, to string) error {
	var errFrom, errTo error
	link.from, errFrom = f.mention(from)
	link.to, errTo = f.mention(to)
	switch {
	case errFrom != nil || errTo != nil:
		return cmp.Or(errFrom, errTo)
	case link.from == link.to:
		return fmt.Errorf("%s cannot be linked to %s", from, to)
	case len(f.links) == maxLinks:
		return fmt.Errorf("the file is past the limit of %d links", maxLinks)
	}
	return nil
}

// mention counts one end of a link.
func (f *linkFile) mention(name string) (*unit, error) {
	if name == "" {
		return nil, errors.New("one end of the link is missing")
	}
	u := f.spelt[name]
	if u == nil {
		if len([]rune(name)) > maxName || !unitName.MatchString(name) {
			const advice = "%.40q names no unit; write nic:NUMBER, switch:NUMBER, or a name, such as leaf0"
			return nil, fmt.Errorf(advice, name)
		}
		u = f.unitNamed(name)
		f.spelt[name] = u
	}
	u.links++
	if u.isNode && u.links > 1 {
		const twice = "%s has a link already, and by its name it is a node, which has only one; " +
			"one row stands for both directions"
		return nil, fmt.Errorf(twice, name)
	}
	return u, nil
}

func (f *linkFile) unitNamed(name string) *unit {
	key := keyOf(name)
	if f.byKey[key] == nil {
		place, numbered := parsePlace(name)
		isNode := place.IsNode || nodeName.MatchString(name)
		f.byKey[key] = &unit{name: name, isNode: isNode, declared: numbered || isNode}
		f.units = append(f.units, f.byKey[key])
	}
	return f.byKey[key]
}

// readDelay takes a number without a unit for cycles.
func (l *fileLink) readDelay(c table.Cell, times *measures) (err error) {
	if c.Text == "" {
		return nil
	}
	number, unit := c.Split()
	if unit == "" || times.isCount(unit) {
		cycles, err := number.Whole(1, maxLatency)
		l.delay = float64(cycles)
		return err
	}
	l.timed = true
	l.delay, err = times.value(number, unit)
	return err
}

func (f *linkFile) readRate(link *fileLink, c table.Cell, rates *measures) (err error) {
	if c.Text == "" {
		return nil
	}
	number, unit := c.Split()
	if unit == "" && rates.isUnit(c.Column) {
		unit = c.Column
	}
	if f.slowest > 0 && f.relative != (unit == "") {
		return fmt.Errorf("%s is %.40q; give a unit in every row, or in the header", c.Column, c.Text)
	}
	f.relative = unit == ""
	if f.relative {
		link.rate, err = number.Number(0, 1e18)
	} else {
		link.rate, err = rates.value(number, unit)
	}
	switch {
	case err != nil:
		return err
	case link.rate == 0:
		return fmt.Errorf("%s is 0; leave out the row of a link that is down", c.Column)
	case !f.relative && (link.rate < minRate || link.rate > maxRate):
		return fmt.Errorf("%s is %.40q, want %v to %v", c.Column, c.Text, Rate(minRate), Rate(maxRate))
	}
	f.slowest = min(link.rate, cmp.Or(f.slowest, link.rate))
	return nil
}

// identifyUnits tells nodes from switches, and numbers both. It turns each link to lead to a switch.
func (s *Scenario) identifyUnits(f *linkFile) error {
	var nodes, switches, inferred []string
	for _, u := range f.units {
		if !u.declared && u.links == 1 {
			u.isNode, inferred = true, append(inferred, u.name)
		}
		if u.isNode {
			nodes = append(nodes, u.name)
		} else {
			switches = append(switches, u.name)
		}
	}
	for i := range f.links {
		l := &f.links[i]
		if l.from.isNode && l.to.isNode {
			const bothNodes = "%s cannot be linked to %s, since both are nodes; a name with one link is a node"
			return f.blame(l, bothNodes, l.from.name, l.to.name)
		}
		if l.to.isNode {
			l.from, l.to = l.to, l.from
		}
	}
	if err := f.checkDirections(); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	if nodes == nil {
		return fmt.Errorf("%s has no nodes; give each a row, such as host0,leaf0", f.path)
	}
	f.nodes, f.switches = newNodeRoster(nodes), newSwitchRoster(switches)
	for _, r := range []*roster{&f.nodes, &f.switches} {
		for key, index := range r.byKey {
			f.byKey[key].index = index
		}
	}

	if inferred != nil {
		s.notef("%s: names with one link are nodes: %s", f.path, few(inferred))
	}
	last := f.nodes.count - 1
	if f.nodes.numbers == nil {
		const byName = "%s: the nodes are numbered in the order of their names, from 0 for %s to %d for %s"
		s.notef(byName, f.path, f.nodes.names[0], last, f.nodes.names[last])
	} else if f.nodes.number(last)-f.nodes.number(0) > last {
		s.notef("%s: the nodes' numbers have gaps: they are %s", f.path, f.nodes.numbering())
	}
	return nil
}

// checkDirections refuses a list of directed edges, which would silently double the network.
func (f *linkFile) checkDirections() error {
	listed := map[[2]*unit]int{}
	for _, l := range f.links {
		if !l.from.isNode {
			listed[[2]*unit{l.from, l.to}]++
		}
	}
	for ends, count := range listed {
		if listed[[2]*unit{ends[1], ends[0]}] != count {
			return nil
		}
	}
	if len(listed) == 0 {
		return nil
	}
	return errors.New("every link between switches is listed both ways, but one row stands for both directions; " +
		"keep one of each pair or, for two links, write both rows alike")
}

// blame makes an error that names a link's row.
func (f *linkFile) blame(l *fileLink, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.path, l.line, fmt.Sprintf(format, args...))
}
