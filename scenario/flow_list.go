package scenario

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/table"
)

// readFlowList reads the flows of ns-3's RDMA models: a count, and that many rows. What follows them is not read.
func (s *Scenario) readFlowList(path string, _ *Traffic, g *traffic.Group) error {
	trace, nodes := s.newTrace(), s.roster(true)
	count, read, columns := int64(-1), int64(0), 0
	priorities := map[string]bool{}
	g.Lead, g.Unordered = hwmodel.Never, true
	err := table.Lines(path, func(number int, line string) (err error) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "#"):
			return nil
		case count < 0:
			count, err = whole("the count of flows", line, 1, math.MaxInt32)
			return err
		case read == count:
			s.notef("%s:%d: not read from here on, as the file counts %d flows", path, number, count)
			return io.EOF
		case len(words) != 5 && len(words) != 6:
			const want = "want source, destination, priority, port (or none), bytes and seconds, not %d values"
			return fmt.Errorf(want, len(words))
		case len(words) != columns && read > 0:
			return fmt.Errorf("it has %d values, and the first flow has %d", len(words), columns)
		}
		read++
		columns = len(words)
		priorities[words[2]] = true
		source, errSource := nodes.nodeOf(table.Cell{Column: "the source", Text: words[0]})
		destination, errDestination := nodes.nodeOf(table.Cell{Column: "the destination", Text: words[1]})
		flits, errFlits := s.flitsOfBytes(words[columns-2])
		cycle, errCycle := s.cyclesOfTime("the start", words[columns-1], 1e9)
		if err := cmp.Or(errSource, errDestination, errFlits, errCycle); err != nil {
			return err
		}
		m := traffic.Message{Created: g.Start + cycle, Destination: destination, Flits: flits}
		g.Lead = min(g.Lead, m.Created, MaxCycles)
		trace.add(source, row{Message: m}, strconv.FormatInt(read, 10))
		return nil
	})
	if err == nil && read < count {
		err = fmt.Errorf("%s ends after %d of the %d flows that its first line counts", path, read, count)
	}
	if err != nil {
		return err
	}
	if len(priorities) > 1 {
		s.notef("%s: not read: its %d priorities; a group has one, so give each a file and a group", path, len(priorities))
	}
	return trace.fill(path, g)
}
