package netfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hwsim/internal/table"
)

var (
	// Switch 36 "S-guid" # "description" ...
	ibRecord = regexp.MustCompile(`^(Switch|Ca|Hca|Rt)\s+\d+\s+"([^"]+)"(?:\s*#\s*"(.*)")?`)
	// [port](guid) "peer"[port](guid) # ... 4xEDR
	ibPort  = regexp.MustCompile(`^\[(\d+)\][^"]*"([^"]+)"\s*\[(\d+)\](.*)`)
	ibSpeed = regexp.MustCompile(`\s(\d+)[xX](\w+)`)
	// managedSwitch matches a description that holds a switch's host name, as in "MF0;leaf1:MQM9700/U1".
	managedSwitch = regexp.MustCompile(`^MF\d+;([^:]+):[^/]*/U1$`)
)

// laneGbps gives the data that a lane carries at each speed, without its line code.
var laneGbps = map[string]float64{
	"SDR": 2, "DDR": 4, "QDR": 8, "FDR10": 10, "FDR": 14.0625 * 64 / 66, "EDR": 25, "HDR": 50, "NDR": 100, "XDR": 200,
}

// fabric is the output of ibnetdiscover: a record for each device, with a line for each port that is up.
type fabric struct {
	File
	devices map[string]*device // by id
	current *device
	cables  []cable        // as each end lists them
	listed  map[port]cable // by their near end
}

type device struct {
	id, description, name string
	kind                  Kind
	ports                 int // that are up
}

type port struct {
	device string
	number int
}

type cable struct {
	near, far port
	rate      string
	line      int
}

func readIBNetDiscover(path string) (*File, error) {
	f := &fabric{devices: map[string]*device{}, listed: map[port]cable{}}
	if err := table.Lines(path, f.readLine); err != nil {
		return nil, err
	}
	f.nameDevices()
	inSwitches := 0
	for _, c := range f.cables {
		back, isListed := f.listed[c.far]
		switch {
		case f.devices[c.far.device] == nil:
			return nil, blame(path, c.line, "%.40q has no record; is the file whole?", c.far.device)
		case !isListed || back.far != c.near:
			const oneSided = "the record of %.40q does not list this link at its port %d"
			return nil, blame(path, c.line, oneSided, c.far.device, c.far.number)
		case back.line < c.line:
		case f.isInSwitch(c.near) || f.isInSwitch(c.far):
			inSwitches++
		default:
			link := Link{f.end(c.near), f.end(c.far), c.line, []table.Cell{property(rate, cmp.Or(c.rate, back.rate))}}
			f.Links = append(f.Links, link)
		}
	}
	if inSwitches > 0 {
		f.notef("the aggregation nodes inside switches are left out: %d", inSwitches)
	}
	f.dropLoops()
	return &f.File, nil
}

// readLine passes over all but records and ports: keys, headings, comments, and the tool's warnings.
func (f *fabric) readLine(number int, line string) error {
	if line[0] == '[' {
		return f.readPort(number, line)
	}
	record := ibRecord.FindStringSubmatch(line)
	switch {
	case record == nil:
		return nil
	case f.devices[record[2]] != nil:
		return fmt.Errorf("%.40q has a record already", record[2])
	case len(f.devices) == MaxLinks:
		return errTooManyLinks
	}
	f.current = &device{id: record[2], description: record[3], kind: Node}
	if record[1] == "Switch" {
		f.current.kind = Switch
	}
	f.devices[f.current.id] = f.current
	return nil
}

func (f *fabric) readPort(number int, line string) (err error) {
	fields := ibPort.FindStringSubmatch(line)
	switch {
	case fields == nil:
		return errors.New(`want a port and its peer, as in [1] "S-0002c90200400a10"[7]`)
	case f.current == nil:
		return errors.New("a port comes before any record of a Switch or a Ca")
	case len(f.cables) == 2*MaxLinks:
		return errTooManyLinks
	}
	near, _ := wholeNumber(fields[1])
	far, _ := wholeNumber(fields[3])
	c := cable{near: port{f.current.id, near}, far: port{fields[2], far}, line: number}
	if earlier, twice := f.listed[c.near]; twice {
		return fmt.Errorf("port %d is listed in line %d already", near, earlier.line)
	}
	afterNames := fields[4][strings.LastIndex(fields[4], `"`)+1:]
	c.rate, err = rateOf(afterNames)
	f.current.ports++
	f.cables = append(f.cables, c)
	f.listed[c.near] = c
	return err
}

// rateOf finds a width and a speed, such as 4xEDR. It returns "" if there is none.
func rateOf(comment string) (string, error) {
	match := ibSpeed.FindStringSubmatch(comment)
	if match == nil {
		return "", nil
	}
	lanes, _ := wholeNumber(match[1])
	gbps, known := laneGbps[strings.ToUpper(match[2])]
	if !known {
		return "", fmt.Errorf("%.40q is no speed from SDR to XDR", match[2])
	}
	return strconv.FormatFloat(float64(lanes)*gbps, 'f', -1, 64) + "Gb/s", nil
}

// nameDevices calls each by its description if that tells it apart, and else by its id.
func (f *fabric) nameDevices() {
	const portSuffix = len("/1")
	uses := map[string]int{}
	for _, d := range f.devices {
		d.description = Tidy(managedSwitch.ReplaceAllString(d.description, "$1"))
		uses[strings.ToLower(d.description)]++
	}
	for _, d := range f.devices {
		d.name = d.description
		if d.name == "" || IsNumber(d.name) || uses[strings.ToLower(d.name)] > 1 || len(d.name)+portSuffix > MaxName {
			d.name = d.id
		}
	}
}

// isInSwitch tells whether a port is of the adapter with which a switch computes reductions, and not of a host.
func (f *fabric) isInSwitch(p port) bool {
	return strings.HasSuffix(f.devices[p.device].description, "Aggregation Node")
}

// end makes each port of an adapter a node.
func (f *fabric) end(p port) End {
	d := f.devices[p.device]
	if d.kind == Node && d.ports > 1 {
		return End{fmt.Sprint(d.name, "/", p.number), Node}
	}
	return End{d.name, d.kind}
}
