package netfile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"hwsim/internal/table"
)

// anynet reads BookSim's form. A line names a router or a node, and then those to which it is linked.
type anynet struct {
	File
	latencies map[[2]End]int // of each way that is listed, or 0 if it has none
}

func readAnynet(path string) (*File, error) {
	r := &anynet{latencies: map[[2]End]int{}}
	if err := table.Lines(path, r.readLine); err != nil {
		return nil, err
	}
	r.dropLoops()
	r.settleLatencies()
	return &r.File, nil
}

func (r *anynet) readLine(number int, line string) error {
	words := strings.Fields(withoutComment(line))
	if len(words) == 0 {
		return nil
	}
	head, words, err := cutUnit(words)
	for err == nil && len(words) > 0 {
		link := Link{From: head, Line: number}
		link.To, words, err = cutUnit(words)
		if err == nil {
			words, err = r.join(link, words)
		}
	}
	return err
}

// cutUnit takes a router or a node, with its number, off the front of a line's words.
func cutUnit(words []string) (unit End, rest []string, err error) {
	kind := map[string]Kind{"router": Switch, "node": Node}[strings.ToLower(words[0])]
	if kind == Unknown {
		return unit, nil, fmt.Errorf(`want "router" or "node", not %.40q`, words[0])
	}
	if len(words) < 2 || !IsNumber(words[1]) {
		return unit, nil, fmt.Errorf("want a number after %q", words[0])
	}
	number, _ := wholeNumber(words[1])
	return End{strings.ToLower(words[0]) + strconv.Itoa(number), kind}, words[2:], nil
}

// join adds a link unless it is known, and takes any latency off the front of the words that follow it.
func (r *anynet) join(link Link, words []string) (rest []string, err error) {
	way, back := [2]End{link.From, link.To}, [2]End{link.To, link.From}
	_, listed := r.latencies[way]
	_, listedBack := r.latencies[back]
	var cycles int64
	if len(words) > 0 && strings.ContainsAny(words[0][:1], "-.0123456789") {
		cycles, err = property("the latency", words[0]).Whole(1, MaxLatency)
		words = words[1:]
	}
	r.latencies[way] = int(cycles)
	if err != nil || listed || listedBack {
		return words, err
	}
	return words, r.add(link)
}

// settleLatencies gives each link one. Between routers BookSim has one for each way, which is 1 unless it is given.
func (r *anynet) settleLatencies() {
	noted := false
	for i := range r.Links {
		l := &r.Links[i]
		there, back := r.latencies[[2]End{l.From, l.To}], r.latencies[[2]End{l.To, l.From}]
		cycles := max(there, back)
		if cycles == 0 {
			continue
		}
		there, back = cmp.Or(there, 1), cmp.Or(back, 1)
		if l.From.Kind == l.To.Kind && there != back {
			cycles = (there + back + 1) / 2
			if !noted {
				const averaged = "a link takes the mean of its two ways, as in line %d: %d cycles for %d there and %d back"
				r.notef(averaged, l.Line, cycles, there, back)
			}
			noted = true
		}
		l.Properties = []table.Cell{property(delay, strconv.Itoa(cycles))}
	}
}
