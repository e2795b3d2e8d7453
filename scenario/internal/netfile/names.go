package netfile

import (
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/table"
)

// The names that a link's ends and properties go by, as a table's columns or as attributes.
var (
	From    = []string{"from", "source", "src"}
	To      = []string{"to", "target", "destination", "dst", "dest"}
	Latency = []string{"latency", "delay", "lat", "link_latency", "link_delay", "propagation_delay", "prop_delay"}
	Rate    = []string{
		"rate", "bandwidth", "bw", "speed", "capacity", "data_rate", "bit_rate",
		"link_rate", "link_bandwidth", "link_speed", "link_capacity", "gbps", "mbps",
	}
	Properties = [][]string{Latency, Rate}
)

// NodeName matches the names that only a node may have, unless the file says what they are.
var NodeName = regexp.MustCompile(`^(?i)(node|host|server|gpu|nic)`)

// Property returns the last that has one of these names, or an empty cell.
func (l *Link) Property(names []string) table.Cell {
	for _, c := range slices.Backward(l.Properties) {
		if slices.Contains(names, c.Column) {
			return c
		}
	}
	return table.Cell{}
}

// Unread lists the names of the links' properties that are neither a latency nor a rate.
func (f *File) Unread() (names []string) {
	seen := map[string]bool{}
	for _, l := range f.Links {
		for _, c := range l.Properties {
			if !seen[c.Column] && !slices.Contains(Latency, c.Column) && !slices.Contains(Rate, c.Column) {
				names = append(names, c.Column)
			}
			seen[c.Column] = true
		}
	}
	return names
}

func property(name, text string) table.Cell {
	return table.Cell{Column: strings.ToLower(name), Text: strings.TrimSpace(text)}
}
