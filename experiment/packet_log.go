package experiment

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"hwsim/fault"
	"hwsim/hwmodel/fabric"
	"hwsim/internal/outfile"
	"hwsim/internal/quantity"
	"hwsim/scenario"
)

// PacketLog is the kind of file that Options.Packets gets.
var PacketLog = outfile.NewKind("log of packets", `\{"displayTimeUnit":"ns","otherData":\{"program":"hwsim"`)

// defaultFollowed is the packets of each group that a log has unless it is told otherwise.
const defaultFollowed = 100

// logPackets has a fabric write a log of packets, if the options ask for one.
func logPackets(options *Options, s *scenario.Scenario, f *fabric.Fabric) (flush func() error, err error) {
	switch {
	case options.Packets == nil && len(options.Follow) > 0:
		return nil, fault.BadInput.Errorf("--follow needs --packets")
	case options.Packets == nil:
		return func() error { return nil }, nil
	case len(options.InLoop) > 0:
		return nil, fault.BadInput.Errorf("--packets cannot see into RTL; leave out --hil")
	}
	choice := fabric.Choice{Every: 1, Count: defaultFollowed}
	if s.Given("warmup") {
		choice.From = s.Warmup
	}
	for _, setting := range options.Follow {
		if err := choose(&choice, s, setting); err != nil {
			return nil, fault.BadInput.Errorf("--follow %.60q: %w", setting, err)
		}
	}
	w := newTraceWriter(options.Packets, s, f)
	addRest := f.Follow(choice, w.add)
	return func() error {
		addRest()
		return w.close()
	}, nil
}

// choose applies a setting of Options.Follow.
func choose(c *fabric.Choice, s *scenario.Scenario, setting string) (err error) {
	key, value, _ := strings.Cut(setting, "=")
	switch key {
	case "traffic":
		place := slices.IndexFunc(s.Traffic, func(t scenario.Traffic) bool { return t.Name == value })
		if place < 0 {
			return errors.New("no traffic group has that name")
		}
		c.Groups = append(c.Groups, place)
	case "source":
		c.Sources, err = appendNode(c.Sources, s, value)
	case "destination":
		c.Destinations, err = appendNode(c.Destinations, s, value)
	case "from":
		c.From, err = readCycle(s, value)
	case "every":
		c.Every, err = readCount(value)
	case "count":
		c.Count, err = readCount(value)
	default:
		return errors.New("want KEY=VALUE, with traffic, source, destination, from, every or count")
	}
	return err
}

func appendNode(nodes []int, s *scenario.Scenario, name string) ([]int, error) {
	if _, err := strconv.Atoi(name); err == nil {
		name = "nic:" + name
	}
	place, err := s.Place(name)
	if err == nil && !place.IsNode {
		err = errors.New("it is a switch")
	}
	return append(nodes, place.Index), err
}

func readCycle(s *scenario.Scenario, text string) (int64, error) {
	if cycle, err := strconv.ParseUint(text, 10, 62); err == nil {
		return int64(cycle), nil
	}
	nanoseconds, err := quantity.Nanoseconds(text)
	if err != nil {
		return 0, errors.New("want a cycle, or a time such as 20us")
	}
	return int64(min(math.Round(nanoseconds*s.ClockMHz/1000), 2*scenario.MaxCycles)), nil
}

func readCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New("want a whole number from 1")
	}
	return count, nil
}

// traceWriter writes journeys in Chrome's trace event format. A group is a process and a packet a thread,
// which has one slice for all of its life and, within that, one for each step.
type traceWriter struct {
	out      *bufio.Writer // keeps its first error for Flush
	scenario *scenario.Scenario
	fabric   *fabric.Fabric
	events   int
	packets  int
}

type traceEvent struct {
	Name     string         `json:"name"`
	Category string         `json:"cat,omitempty"`
	Phase    string         `json:"ph"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Start    float64        `json:"ts"` // in microseconds
	Duration float64        `json:"dur"`
	Args     map[string]any `json:"args"`
}

func newTraceWriter(to io.Writer, s *scenario.Scenario, f *fabric.Fabric) *traceWriter {
	w := &traceWriter{out: bufio.NewWriter(to), scenario: s, fabric: f}
	fmt.Fprintf(w.out, `{"displayTimeUnit":"ns","otherData":{"program":"hwsim","clock_mhz":%v},`, s.ClockMHz)
	fmt.Fprint(w.out, `"traceEvents":[`)
	for place, t := range s.Traffic {
		w.write(traceEvent{Name: "process_name", Phase: "M", Process: place + 1, Args: map[string]any{"name": t.Name}})
	}
	return w
}

func (w *traceWriter) write(e traceEvent) {
	text, _ := json.Marshal(e) // it has only text and finite numbers
	if w.events > 0 {
		fmt.Fprint(w.out, ",")
	}
	w.events++
	fmt.Fprintf(w.out, "\n%s", text)
}

func (w *traceWriter) close() error {
	fmt.Fprint(w.out, "\n]}\n")
	return w.out.Flush()
}

func (w *traceWriter) add(j *fabric.Journey) {
	w.packets++
	// Threads are numbered after the processes, since viewers take a thread of a process's number for its main one.
	track := traceEvent{Process: j.Group + 1, Thread: len(w.scenario.Traffic) + w.packets}
	source, destination := w.scenario.NodeName(j.Source), w.scenario.NodeName(j.Destination)
	name := source + " to " + destination

	title := track
	title.Name, title.Phase, title.Args = "thread_name", "M", map[string]any{"name": name}
	w.write(title)

	w.slice(track, "packet", name, j.Created, j.Ended, map[string]any{
		"source": source, "destination": destination, "flits": j.Flits, "outcome": j.Outcome,
	})
	for i, step := range j.Steps {
		end := j.Ended
		if i+1 < len(j.Steps) {
			end = j.Steps[i+1].Start
		}
		link := w.fabric.Link(step.Link)
		w.slice(track, categoryOf(step.Reason), string(step.Reason), step.Start, end, map[string]any{
			"at": w.scenario.Name(link.From), "port": link.From.Port, "to": w.scenario.Name(link.To),
		})
	}
}

func categoryOf(reason fabric.Reason) string {
	if reason == fabric.Pipeline || reason == fabric.Wire || reason == fabric.Tail {
		return "transit"
	}
	return "wait"
}

// slice writes the cycles from start until before end. Viewers keep whole nanoseconds,
// so both ends are rounded to those, and slices still nest.
func (w *traceWriter) slice(e traceEvent, category, name string, start, end int64, args map[string]any) {
	nanoseconds := func(cycle int64) float64 { return math.Round(float64(cycle) * 1000 / w.scenario.ClockMHz) }
	args["cycle"], args["cycles"] = start, end-start
	e.Name, e.Category, e.Phase, e.Args = name, category, "X", args
	e.Start, e.Duration = nanoseconds(start)/1000, (nanoseconds(end)-nanoseconds(start))/1000
	w.write(e)
}
