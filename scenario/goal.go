package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"hwsim/hwmodel/traffic"
	"hwsim/hwmodel/workload"
	"hwsim/internal/table"
)

// defaultEager is the bytes of the longest send that does not wait for its receive, as in LogGOPSim.
const defaultEager = 65535

// goalReader reads a schedule in LogGOPSim's language, GOAL.
type goalReader struct {
	*Scenario
	workload.Schedule
	eager int64
	room  int // the nodes that can take ranks

	line    int
	comment int    // the line in which the open one began, or 0
	seen    []bool // by rank; nil until num_ranks

	rank       int32
	heading    int // the line of the open block's "rank R", or 0
	braced     bool
	labels     map[string]int32 // of the open block
	processors map[int64]int32  // likewise
}

func (s *Scenario) readSchedule(path string, t *Traffic, g *traffic.Group) error {
	nodes := Nodes(g.Sources).Or(s.Nodes())
	r := &goalReader{Scenario: s, Schedule: workload.Schedule{File: path}, eager: defaultEager, room: len(nodes)}
	if t.Eager != nil {
		r.eager = int64(*t.Eager)
	}
	switch err := table.Lines(path, r.readLine); {
	case err != nil:
		return err
	case r.comment > 0:
		return fmt.Errorf("%s:%d: the comment is never closed", path, r.comment)
	case r.heading > 0:
		return fmt.Errorf("%s:%d: the block of rank %d is never closed", path, r.heading, r.rank)
	case len(r.Operations) == 0:
		return fmt.Errorf("%s has no operations", path)
	}
	sizes := map[int]float64{}
	for _, op := range r.Operations {
		if op.Kind == workload.Send {
			sizes[int(op.Length)]++
		}
	}
	setSizes(g, sizes)
	g.Peers = 1 // as in LogGOPSim, a NIC sends one message after the other
	schedule := new(r.Schedule)
	g.Sources, g.Destinations = nodes[:len(r.seen)], nodes[:len(r.seen)]
	g.Workload, g.Plan, g.Labels = "schedule", schedule, schedule
	return nil
}

// apart puts each brace on a line of its own, and a space behind a label.
var apart = strings.NewReplacer("{", "\n{\n", "}", "\n}\n", ":", " : ")

func (r *goalReader) readLine(number int, line string) error {
	r.line = number
	for statement := range strings.Lines(apart.Replace(r.withoutComments(line))) {
		if words := strings.Fields(statement); len(words) > 0 {
			if err := r.statement(words); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *goalReader) withoutComments(rest string) string {
	var kept strings.Builder
	for {
		if r.comment > 0 {
			var closed bool
			_, rest, closed = strings.Cut(rest, "*/")
			if !closed {
				return kept.String()
			}
			r.comment = 0
		}
		before, after, opens := strings.Cut(rest, "/*")
		before, _, ends := strings.Cut(before, "//")
		kept.WriteString(before + " ")
		if ends || !opens {
			return kept.String()
		}
		rest, r.comment = after, r.line
	}
}

func (r *goalReader) statement(words []string) error {
	switch {
	case r.seen == nil:
		return r.countRanks(words)
	case r.heading == 0:
		return r.openBlock(words)
	case !r.braced && words[0] == "{":
		r.braced = true
	case !r.braced:
		return fmt.Errorf("want { after rank %d", r.rank)
	case words[0] == "}":
		r.heading, r.braced = 0, false
	case len(words) == 3 && (words[1] == "requires" || words[1] == "irequires"):
		return r.dependency(words[0], words[2], words[1] == "irequires")
	case len(words) > 2 && words[1] == ":":
		return r.operation(words[0], words[2:])
	default:
		return r.operation("", words)
	}
	return nil
}

func (r *goalReader) countRanks(words []string) error {
	if words[0] != "num_ranks" {
		return fmt.Errorf("a schedule begins with num_ranks, not %.40q", words[0])
	}
	ranks, err := whole("num_ranks", strings.Join(words[1:], " "), 1, math.MaxInt32)
	if err != nil {
		return err
	}
	if ranks > int64(r.room) {
		return fmt.Errorf("%d ranks need as many nodes, and the group has %d", ranks, r.room)
	}
	r.seen = make([]bool, ranks)
	return nil
}

func (r *goalReader) openBlock(words []string) error {
	if words[0] != "rank" {
		return fmt.Errorf(`want a block such as "rank 0 {", not %.40q`, words[0])
	}
	rank, err := whole("the rank", strings.Join(words[1:], " "), 0, int64(len(r.seen)-1))
	if err != nil {
		return err
	}
	if r.seen[rank] {
		return fmt.Errorf("rank %d has a block already", rank)
	}
	r.seen[rank] = true
	r.rank, r.heading = int32(rank), r.line
	r.labels, r.processors = map[string]int32{}, map[int64]int32{}
	return nil
}

func (r *goalReader) dependency(follower, leader string, onStart bool) error {
	for _, label := range []string{follower, leader} {
		if _, known := r.labels[label]; !known {
			return fmt.Errorf("rank %d has no operation %.40q above this line", r.rank, label)
		}
	}
	op := &r.Operations[r.labels[leader]]
	op.Followers = append(op.Followers, workload.Follower{Place: r.labels[follower], OnStart: onStart})
	return nil
}

var goalLabel = regexp.MustCompile(`^[A-Za-z]\w*$`)

func (r *goalReader) operation(label string, words []string) error {
	op := workload.Operation{Rank: r.rank, Line: int32(r.line), Label: strings.Clone(label)}
	if label != "" {
		if _, again := r.labels[label]; again {
			return fmt.Errorf("rank %d has the label %.40q twice", r.rank, label)
		}
		if !goalLabel.MatchString(label) {
			return fmt.Errorf("the label %.40q is not a letter with letters, digits or _ behind it", label)
		}
		r.labels[op.Label] = int32(len(r.Operations))
	}
	var values map[string]string
	var err error
	switch words[0] {
	case "send":
		op.Kind = workload.Send
		values, err = r.transfer(&op, words, "to")
	case "recv":
		op.Kind = workload.Receive
		values, err = r.transfer(&op, words, "from")
	case "calc":
		op.Kind = workload.Compute
		values, err = keywords(words, []string{"calc", "cpu"}, nil)
		if err == nil {
			op.Length, err = r.cyclesOfTime("the time", values["calc"], 1)
		}
	default:
		err = fmt.Errorf("want send, recv, calc, a dependency or }, not %.40q", words[0])
	}
	if err != nil {
		return err
	}
	op.Processor, err = r.processor(cmp.Or(values["cpu"], "0"))
	r.Operations = append(r.Operations, op)
	return err
}

// transfer reads a send or a recv, and returns its keywords' values.
func (r *goalReader) transfer(op *workload.Operation, words []string, toward string) (map[string]string, error) {
	values, err := keywords(words, []string{words[0], toward, "tag", "cpu", "nic"}, nil)
	if err != nil {
		return nil, err
	}
	if cmp.Or(values["nic"], "0") != "0" {
		return nil, errors.New("a node has one NIC, so nic must be 0")
	}
	least := int64(0)
	if op.Kind == workload.Receive {
		least = workload.Any
	}
	size := strings.TrimSuffix(values[words[0]], "b")
	bytes, errSize := whole("the size", size, 0, r.mostBytes())
	peer, errPeer := whole(fmt.Sprintf("the rank behind %q", toward), values[toward], least, int64(len(r.seen)-1))
	tag, errTag := whole("the tag", cmp.Or(values["tag"], "0"), least, math.MaxUint32)
	op.Length, op.Peer, op.Tag = int64(max(r.Flits(int(bytes)), 1)), int32(peer), tag
	op.Rendezvous = op.Kind == workload.Send && bytes > r.eager
	return values, cmp.Or(errSize, errPeer, errTag)
}

// processor numbers those of all ranks through.
func (r *goalReader) processor(word string) (int32, error) {
	cpu, err := whole("the cpu", word, 0, math.MaxInt32)
	if _, known := r.processors[cpu]; !known {
		r.processors[cpu] = int32(r.Processors)
		r.Processors++
	}
	return r.processors[cpu], err
}
