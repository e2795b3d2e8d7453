package netfile

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"hwsim/internal/table"
)

// ns3 reads a topology as HPCC's simulator does: the counts, the switches' numbers, and a line for each link.
type ns3 struct {
	File
	counted                int // the line of the counts, once it is read
	units, switches, links int
	isSwitch               map[int]bool
	lossy                  bool
}

func readNS3(path string) (*File, error) {
	r := &ns3{isSwitch: map[int]bool{}}
	if err := table.Lines(path, r.readLine); err != nil {
		return nil, err
	}
	if len(r.Links) < r.links {
		return nil, blame(path, r.counted, "this counts %d links, but the file ends after %d", r.links, len(r.Links))
	}
	return &r.File, nil
}

func (r *ns3) readLine(number int, line string) error {
	fields := strings.Fields(withoutComment(line))
	switch {
	case len(fields) == 0:
		return nil
	case r.counted == 0:
		r.counted = number
		return r.readCounts(fields)
	case len(r.isSwitch) < r.switches:
		return r.readSwitches(fields)
	case len(r.Links) < r.links:
		return r.readLink(number, fields)
	case isNS3Link(line):
		r.notef("as in ns-3, the links from line %d on are not read, since line %d counts %d", number, r.counted, r.links)
	}
	return io.EOF
}

func (r *ns3) readCounts(fields []string) error {
	if !allNumbers(fields, 3) {
		return errors.New("want three counts: of all nodes and switches, of the switches, and of the links")
	}
	r.units, _ = wholeNumber(fields[0])
	r.switches, _ = wholeNumber(fields[1])
	r.links, _ = wholeNumber(fields[2])
	switch {
	case r.links > MaxLinks || r.switches > MaxLinks:
		return errTooManyLinks
	case r.switches == 0 || r.switches >= r.units:
		return fmt.Errorf("%d of %d are switches; want at least one switch and one host", r.switches, r.units)
	}
	return nil
}

func (r *ns3) readSwitches(fields []string) error {
	for _, field := range fields {
		id, err := r.id(field)
		switch {
		case err != nil || len(r.isSwitch) == r.switches:
			const miscounted = "want the numbers of the %d switches that line %d counts, each under %d, not %.40q"
			return fmt.Errorf(miscounted, r.switches, r.counted, r.units, field)
		case r.isSwitch[id]:
			return fmt.Errorf("switch %d is listed twice", id)
		}
		r.isSwitch[id] = true
	}
	return nil
}

func (r *ns3) id(field string) (int, error) {
	id, ok := wholeNumber(field)
	if !ok || id >= r.units {
		return 0, fmt.Errorf("%.40q is no node or switch: line %d counts them from 0 to %d", field, r.counted, r.units-1)
	}
	return id, nil
}

func (r *ns3) readLink(number int, fields []string) error {
	if len(fields) < 4 || len(fields) > 5 || !isRate(fields[2]) || !isTime(fields[3]) {
		const malformed = `want link %d of %d as two ends, a rate, a delay and an error rate: "0 1 100Gbps 1000ns 0"`
		return fmt.Errorf(malformed, len(r.Links)+1, r.links)
	}
	var ends [2]End
	for i := range ends {
		id, err := r.id(fields[i])
		if err != nil {
			return err
		}
		ends[i] = End{strconv.Itoa(id), Node}
		if r.isSwitch[id] {
			ends[i].Kind = Switch
		}
	}
	for _, field := range fields[4:] {
		errorRate, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return fmt.Errorf("the error rate is %.40q, want a number", field)
		}
		if errorRate != 0 && !r.lossy {
			r.lossy = true
			r.notef("error rates, as in line %d, are not read: hwsim's links lose nothing", number)
		}
	}
	return r.add(Link{ends[0], ends[1], number, []table.Cell{property(rate, fields[2]), property(delay, fields[3])}})
}
