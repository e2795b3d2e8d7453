package scenario

import (
	"cmp"
	"errors"
	"fmt"

	"hwsim/internal/table"
	"hwsim/internal/textfile"
	"hwsim/scenario/internal/netfile"
)

// Limits on a topology file.
const (
	maxLinks   = netfile.MaxLinks
	maxLatency = netfile.MaxLatency
)

// linkFile is a topology as a file gives it.
type linkFile struct {
	path            string
	links           []fileLink
	nodes, switches roster
	slowest         float64 // of the links' rates, or 0 if they have none
	relative        bool    // the rates have no unit
	nodesAdded      bool    // it has switches alone, and each was given network.p
	mayBeSwitches   bool    // it declares no node, so that giving network.p makes all its names switches
	foreign         bool    // it is in another tool's form

	times, rates *measures
	units        []*unit // in the order of their first mention
	byKey        map[string]*unit
	spelt        map[string]*unit // by each spelling so far, which is quicker
}

// fileLink is a row.
type fileLink struct {
	from, to *unit
	line     int
	delay    float64 // in cycles, or 0 if the row has none
	timed    bool    // in nanoseconds instead
	rate     float64 // in Gb/s, or 0 if the row has none
}

// readLinks reads the topology file, if there is one, and takes the links' rate from it.
func (s *Scenario) readLinks() *keyError {
	if s.Network.Topology != "file" || s.Network.File == "" {
		return nil
	}
	path := textfile.Resolve(s.folder, s.Network.File)
	f := &linkFile{
		path: path, times: times(), rates: rates(),
		byKey: map[string]*unit{}, spelt: map[string]*unit{},
	}
	read, err := netfile.ReaderFor(path)
	if err == nil && read == nil {
		err = s.readLinkTable(f)
	} else if err == nil {
		err = s.readForeignLinks(f, read)
	}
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

func (f *linkFile) addLink(ends [2]netfile.End, line int, delay, rate table.Cell) error {
	link := fileLink{line: line}
	errEnds := f.readEnds(&link, ends[0], ends[1])
	errDelay := link.readDelay(delay, f.times)
	errRate := f.readRate(&link, rate)
	f.links = append(f.links, link)
	return cmp.Or(errEnds, errDelay, errRate)
}

func (f *linkFile) readEnds(link *fileLink, from, to netfile.End) error {
	var errFrom, errTo error
	link.from, errFrom = f.mention(from, link.line)
	link.to, errTo = f.mention(to, link.line)
	switch {
	case errFrom != nil || errTo != nil:
		return cmp.Or(errFrom, errTo)
	case link.from == link.to:
		return fmt.Errorf("%s cannot be linked to %s", from.Name, to.Name)
	case len(f.links) == maxLinks:
		return fmt.Errorf("the file is past the limit of %d links", maxLinks)
	}
	return nil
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

func (f *linkFile) readRate(link *fileLink, c table.Cell) (err error) {
	if c.Text == "" {
		return nil
	}
	number, unit := c.Split()
	if unit == "" && f.rates.isUnit(c.Column) {
		unit = c.Column
	}
	if f.slowest > 0 && f.relative != (unit == "") {
		return fmt.Errorf("%s is %.40q; give a unit in every row, or in the header", c.Column, c.Text)
	}
	f.relative = unit == ""
	if f.relative {
		link.rate, err = number.Number(0, 1e18)
	} else {
		link.rate, err = f.rates.value(number, unit)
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

// checkDirections refuses a list of directed edges, which would silently double the network.
func (f *linkFile) checkDirections() error {
	if f.foreign {
		return nil // each form has its own rule
	}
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
