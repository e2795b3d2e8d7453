package netfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hwsim/internal/table"
)

// dictionaryEntry matches one of those that NetworkX writes after a link, as in {'delay': '1us', 'weight': 2}.
var dictionaryEntry = regexp.MustCompile(`['"]([^'"]+)['"]\s*:\s*['"]?([^,'"}]*)`)

// readEdgeList reads a link from each line: two names or numbers, and perhaps a delay and a rate.
func readEdgeList(path string) (*File, error) {
	f := &File{}
	err := table.Lines(path, func(number int, line string) error {
		row, dictionary, _ := strings.Cut(withoutComment(line), "{")
		fields := fieldsOf(row)
		if len(fields) == 0 && dictionary == "" {
			return nil
		}
		link, err := edgeOf(fields, dictionary)
		if err != nil {
			return fmt.Errorf("as no header line names the columns, this is read as an edge list, but %w", err)
		}
		link.Line = number
		return f.add(link)
	})
	if err != nil {
		return nil, err
	}
	if f.beginsWithCounts() {
		const doubt = "this may be a link, or count the names and links below it; " +
			"put # before counts, or move a link further down"
		return nil, blame(path, f.Links[0].Line, doubt)
	}
	f.dropLoops()
	if !f.listsBothWays() {
		return f, nil
	}
	f.notef("every link is listed both ways, and each such pair is one link")
	return f, f.pairOpposites(path)
}

func edgeOf(fields []string, dictionary string) (link Link, err error) {
	const mostFields = 5 // the ends, a delay, a rate and a weight
	if len(fields) < 2 || len(fields) > mostFields {
		return link, fmt.Errorf("the line has %d values; want the two ends of a link", len(fields))
	}
	link = Link{From: End{Name: fields[0]}, To: End{Name: fields[1]}}
	for _, field := range fields[2:] {
		weight, err := strconv.ParseFloat(field, 64)
		switch {
		case isTime(field) && link.Property(Latency).Text == "":
			link.Properties = append(link.Properties, property(delay, field))
		case isRate(field) && link.Property(Rate).Text == "":
			link.Properties = append(link.Properties, property(rate, field))
		case err != nil:
			return link, fmt.Errorf("%.40q follows the two ends; want one delay or rate, such as 1us or 100Gb/s", field)
		case weight != 1:
			const doubt = "%.40s is ambiguous: it may be a delay, a rate or a weight; " +
				`give it a unit, or begin the file with a header such as "from to latency"`
			return link, fmt.Errorf(doubt, field)
		}
	}
	for _, entry := range dictionaryEntry.FindAllStringSubmatch(dictionary, -1) {
		link.Properties = append(link.Properties, property(entry[1], entry[2]))
	}
	return link, nil
}

// beginsWithCounts tells whether the first line has the numbers of names and of links that follow it.
func (f *File) beginsWithCounts() bool {
	if len(f.Links) < 2 {
		return false
	}
	first, rest := f.Links[0], f.Links[1:]
	names := map[End]bool{}
	for _, l := range rest {
		names[l.From], names[l.To] = true, true
	}
	links, _ := wholeNumber(first.To.Name)
	return first.From.Name == strconv.Itoa(len(names)) && (links == len(rest) || 2*links == len(rest))
}

func (f *File) listsBothWays() bool {
	listed := map[[2]End]int{}
	for _, l := range f.Links {
		listed[[2]End{l.From, l.To}]++
	}
	for ends, count := range listed {
		if listed[[2]End{ends[1], ends[0]}] != count {
			return false
		}
	}
	return len(listed) > 0
}
