package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
	"hwsim/hwmodel/workload"
	"hwsim/internal/table"
)

// matrixReader reads one of htsim's connection matrices.
type matrixReader struct {
	*Scenario
	workload.Matrix
	group    *traffic.Group // its Sources, if it has any yet, are the nodes that the file's numbers stand for
	timeUnit string
	nodes    *roster

	counts   map[string]int64 // of the header
	ids      []string         // by flow
	triggers map[int64]int    // places, by id
	named    []int            // by trigger: the first line that names it
	defined  []bool           // likewise

	failures []topology.Link
	uplinks  map[string][][]topology.Link // by type and number of a switch; nil until a failure needs them

	hasPriorities bool
	hasMessages   bool // which share a connection
}

// readMatrix makes a trace of a file without triggers, and else a plan.
func (s *Scenario) readMatrix(path string, t *Traffic, g *traffic.Group) error {
	r := &matrixReader{
		Scenario: s, Matrix: workload.Matrix{File: path}, group: g, timeUnit: t.TimeUnit, nodes: s.roster(true),
		counts: map[string]int64{}, triggers: map[int64]int{},
	}
	if err := table.Lines(path, r.line); err != nil {
		return err
	}
	if err := r.checkCounts(); err != nil {
		return err
	}
	if err := r.takeOutFailures(); err != nil {
		return err
	}
	if r.hasPriorities {
		s.notef("%s: not read: prio", path)
	}
	g.Unordered = !r.hasMessages
	if len(r.Triggers) > 0 && len(r.Flows) > 0 {
		r.fillPlan()
		return nil
	}
	trace := s.newTrace()
	for place, flow := range r.Flows {
		trace.add(flow.Source, row{Message: flow.Message}, r.ids[place])
	}
	return trace.fill(path, g)
}

func (r *matrixReader) line(number int, line string) (err error) {
	words := strings.Fields(strings.ToLower(line))
	switch first := words[0]; {
	case strings.HasPrefix(first, "#"):
		return nil
	case strings.Contains(first, "->"):
		return r.flow(number, words)
	case first == "trigger":
		return r.trigger(number, words[1:])
	case first == "failure":
		return r.failure(words[1:])
	case slices.Contains([]string{"nodes", "connections", "triggers", "failures"}, first):
		if _, again := r.counts[first]; again {
			return fmt.Errorf("it counts the %s again", first)
		}
		r.counts[first], err = whole("the count of "+first, strings.Join(words[1:], " "), 0, math.MaxInt32)
		return err
	}
	return fmt.Errorf(`want a count, a trigger, or a flow such as "0->1 start 0 size 4096", not %.40q`, line)
}

// keywords reads words that each have a value behind them, but for some that need none.
func keywords(words, known, alone []string) (map[string]string, error) {
	values := map[string]string{}
	for len(words) > 0 {
		key, value := words[0], ""
		words = words[1:]
		if !slices.Contains(known, key) {
			return nil, fmt.Errorf("unknown word %.40q; want one of %s", key, strings.Join(known, ", "))
		}
		if len(words) > 0 && !slices.Contains(known, words[0]) {
			value, words = words[0], words[1:]
		}
		if _, again := values[key]; again {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		if value == "" && !slices.Contains(alone, key) {
			return nil, fmt.Errorf("%s has no value", key)
		}
		values[key] = value
	}
	return values, nil
}

func (r *matrixReader) flow(number int, words []string) error {
	known := []string{"id", "start", "size", "trigger", "send_done_trigger", "recv_done_trigger", "prio", "msg"}
	values, err := keywords(words[1:], known, []string{"msg"})
	if err != nil {
		return err
	}
	if (values["start"] == "") == (values["trigger"] == "") {
		return errors.New("a flow needs either a start or a trigger")
	}
	flow := workload.Flow{Message: traffic.Message{ID: len(r.Flows)}, Line: number}
	from, to, _ := strings.Cut(words[0], "->")
	var errs [7]error
	flow.Source, errs[0] = r.node("the source", from)
	flow.Destination, errs[1] = r.node("the destination", to)
	flow.Flits, errs[2] = r.flitsOfBytes(values["size"])
	flow.Created, errs[3] = r.start(cmp.Or(values["start"], "0"))
	flow.StartedBy, errs[4] = r.triggerNamed(number, values["trigger"])
	flow.OnAcknowledged, errs[5] = r.triggerNamed(number, values["send_done_trigger"])
	flow.OnReceived, errs[6] = r.triggerNamed(number, values["recv_done_trigger"])
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	if flow.StartedBy != workload.NoTrigger {
		trigger := &r.Triggers[flow.StartedBy]
		trigger.Flows = append(trigger.Flows, flow.ID)
	}
	_, isMessage := values["msg"]
	r.hasMessages = r.hasMessages || isMessage
	r.hasPriorities = r.hasPriorities || values["prio"] != ""
	r.Flows = append(r.Flows, flow)
	r.ids = append(r.ids, strings.Clone(values["id"]))
	return nil
}

func (r *matrixReader) node(name, word string) (int, error) {
	if count, given := r.counts["nodes"]; given {
		if _, err := whole(name, word, 0, count-1); err != nil {
			return 0, fmt.Errorf("%w, as the file has %d nodes", err, count)
		}
	}
	listed := r.group.Sources
	if listed == nil {
		node, err := r.nodes.nodeOf(table.Cell{Column: name, Text: word})
		if err != nil {
			return 0, fmt.Errorf("%w; the network has %d nodes", err, r.Nodes())
		}
		return node, nil
	}
	place, err := whole(name, word, 0, int64(len(listed)-1))
	if err != nil {
		return 0, fmt.Errorf("%w, as the group has %d sources", err, len(listed))
	}
	return listed[place], nil
}

// start reads a flow's. One version of htsim takes microseconds, and another picoseconds.
func (r *matrixReader) start(word string) (int64, error) {
	const second = 1e6 // in microseconds
	if time, _ := strconv.ParseFloat(word, 64); time >= second && r.timeUnit == "" {
		const ambiguous = `start %.40s is a second or more in microseconds, so it may be picoseconds; ` +
			`give the group time_unit = "ps" or "us"`
		return 0, fmt.Errorf(ambiguous, word)
	}
	nanoseconds := 1e3
	if r.timeUnit == "ps" {
		nanoseconds = 1e-3
	}
	cycle, err := r.cyclesOfTime("the start", word, nanoseconds)
	return r.group.Start + cycle, err
}

// triggerNamed returns a trigger's place, which it gets when it is first named.
func (r *matrixReader) triggerNamed(line int, word string) (int, error) {
	if word == "" {
		return workload.NoTrigger, nil
	}
	id, err := whole("the trigger's id", word, 1, math.MaxUint32)
	if _, known := r.triggers[id]; !known && err == nil {
		r.triggers[id] = len(r.Triggers)
		r.Triggers = append(r.Triggers, workload.Trigger{Name: strconv.FormatInt(id, 10)})
		r.named, r.defined = append(r.named, line), append(r.defined, false)
	}
	return r.triggers[id], err
}

func (r *matrixReader) trigger(number int, words []string) error {
	kinds := []string{"oneshot", "multishot", "barrier"}
	values, err := keywords(words, append([]string{"id", "count"}, kinds...), kinds)
	if err != nil {
		return err
	}
	kinds = slices.DeleteFunc(kinds, func(kind string) bool {
		_, given := values[kind]
		return !given
	})
	if len(kinds) != 1 || values[kinds[0]] != "" || values["id"] == "" {
		return errors.New("a trigger needs an id, and one of oneshot, multishot and barrier count N")
	}
	place, err := r.triggerNamed(number, values["id"])
	if err != nil {
		return err
	}
	trigger := &r.Triggers[place]
	if r.defined[place] {
		return fmt.Errorf("trigger %s is defined twice", trigger.Name)
	}
	r.defined[place] = true
	var count int64
	switch kinds[0] {
	case "oneshot":
		count = 1
	case "barrier":
		count, err = whole("the barrier's count", values["count"], 1, math.MaxInt32)
	}
	trigger.Count = int(count)
	return err
}

// checkCounts finds a file that was cut short, or edited in part.
func (r *matrixReader) checkCounts() error {
	if place := slices.Index(r.defined, false); place >= 0 {
		return fmt.Errorf("%s:%d: trigger %s is never defined", r.File, r.named[place], r.Triggers[place].Name)
	}
	found := map[string]int{"connections": len(r.Flows), "triggers": len(r.Triggers), "failures": len(r.failures)}
	for _, what := range slices.Sorted(maps.Keys(found)) {
		if count := r.counts[what]; count != int64(found[what]) {
			return fmt.Errorf("%s: its header counts %d %s, and it has %d", r.File, count, what, found[what])
		}
	}
	return nil
}

func (r *matrixReader) fillPlan() {
	g, sizes, sent, received := r.group, map[int]float64{}, map[int]int{}, map[int]int{}
	for _, flow := range r.Flows {
		sizes[flow.Flits]++
		sent[flow.Source]++
		received[flow.Destination]++
		g.Peers = max(g.Peers, sent[flow.Source])
	}
	setSizes(g, sizes)
	g.Sources, g.Destinations = slices.Sorted(maps.Keys(sent)), slices.Sorted(maps.Keys(received))
	g.Workload, g.Plan, g.Labels = "trace", new(r.Matrix), traffic.LabelList(r.ids)
}
