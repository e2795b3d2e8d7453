package experiment

import (
	"cmp"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// Link is one direction of a link, in the measured cycles.
type Link struct {
	From    string  `json:"from"`
	Port    int     `json:"port"` // of From
	To      string  `json:"to"`
	Latency int     `json:"latency"`
	Busy    float64 `json:"busy"` // the share of cycles with a flit of any kind
}

func describe(s *scenario.Scenario, use fabric.LinkUse) Link {
	// A packet counts when its head leaves, so the last may reach past the run's end.
	busy := min(float64(use.Flits)/float64(s.Cycles), 1)
	return Link{From: s.Name(use.From), Port: use.From.Port, To: s.Name(use.To), Latency: use.To.Latency, Busy: busy}
}

// busiest returns the few links that carried most, in that order.
func busiest(s *scenario.Scenario, uses []fabric.LinkUse) (links []Link) {
	const few = 8
	var top []fabric.LinkUse
	descending := func(u fabric.LinkUse, flits int64) int { return cmp.Compare(flits, u.Flits) }
	for _, use := range uses {
		at, _ := slices.BinarySearchFunc(top, use.Flits-1, descending) // after its equals
		if at < few {
			top = slices.Insert(top[:min(len(top), few-1)], at, use)
		}
	}
	for _, use := range top {
		links = append(links, describe(s, use))
	}
	return links
}

// A csv.Writer keeps its first error for Error, so rows need no checks.

func writeLinks(to io.Writer, s *scenario.Scenario, uses []fabric.LinkUse) error {
	if to == nil {
		return nil
	}
	w := csv.NewWriter(to)
	_ = w.Write([]string{"from", "port", "to", "latency", "flits", "busy"})
	for _, use := range uses {
		l := describe(s, use)
		busy := strconv.FormatFloat(l.Busy, 'f', 6, 64)
		_ = w.Write([]string{l.From, number(l.Port), l.To, number(l.Latency), number(use.Flits), busy})
	}
	w.Flush()
	return w.Error()
}

// logMessages writes each delivery as it happens, with columns that make the log a trace.
func logMessages(to io.Writer, s *scenario.Scenario, ledger *fabric.Ledger) (flush func() error) {
	if to == nil {
		return func() error { return nil }
	}
	w := csv.NewWriter(to)
	row := []string{"traffic", "cycle", "source", "destination", "flits", "delivered", "latency"}
	groups := s.Fabric().Groups
	labelled := slices.ContainsFunc(groups, func(g traffic.Group) bool { return g.Labels != nil })
	if labelled {
		row = append(row, "id")
	}
	_ = w.Write(row)
	var names []string
	for _, g := range s.Traffic {
		names = append(names, CSVText(g.Name))
	}
	ledger.OnMessage = func(d fabric.Delivery) {
		row = append(row[:0],
			names[d.Group], number(d.Created), s.NodeLabel(d.Source), s.NodeLabel(d.Destination), number(d.Flits),
			number(d.Delivered), number(d.Delivered-d.Created),
		)
		if labels := groups[d.Group].Labels; labels != nil {
			row = append(row, CSVText(labels.Label(d.ID)))
		} else if labelled {
			row = append(row, "")
		}
		_ = w.Write(row)
	}
	return func() error { w.Flush(); return w.Error() }
}

func number[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// formula matches where one could begin. Some spreadsheets cut a cell at a semicolon or a tab.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([ "]*[-=+@])`)

// CSVText keeps a spreadsheet from taking a user's name for a formula, and a reader of traces for a comment.
func CSVText(name string) string {
	if !strings.ContainsAny(name, "=+-@#\t\r") {
		return name
	}
	if strings.ContainsAny(name[:1], "#\t\r") {
		name = "'" + name
	}
	return formula.ReplaceAllString(name, "$1'$2")
}
