// Package netfile reads the links of a network from the files of other tools: edge lists, DOT, BookSim's anynet,
// ns-3's topologies and the output of ibnetdiscover. docs/fabrics.md describes each.
package netfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"hwsim/internal/table"
)

// Limits on a file.
const (
	MaxLinks   = 1 << 18
	MaxLatency = 10_000 // cycles
	MaxName    = 40     // characters
)

// File is what one holds.
type File struct {
	Links []Link
	Notes []string // what a user should be told of how it was read
}

// Link is one that carries traffic both ways.
type Link struct {
	From, To   End
	Line       int
	Properties []table.Cell // named by their Column
}

// End is a node or a switch.
type End struct {
	Name string // may be a bare number
	Kind Kind
}

// Kind says what an End is, if the file does.
type Kind int

// The kinds of ends.
const (
	Unknown Kind = iota
	Node
	Switch
)

// The names of the properties that some forms have in a fixed place.
const (
	delay = "delay"
	rate  = "rate"
)

var errTooManyLinks = fmt.Errorf("the file is past the limit of %d links", MaxLinks)

func (f *File) add(l Link) error {
	if len(f.Links) == MaxLinks {
		return errTooManyLinks
	}
	f.Links = append(f.Links, l)
	return nil
}

func (f *File) notef(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// dropLoops leaves out the cables from a switch to itself, which no shortest path takes.
func (f *File) dropLoops() {
	var kept, loops []Link
	for _, l := range f.Links {
		if l.From == l.To {
			loops = append(loops, l)
		} else {
			kept = append(kept, l)
		}
	}
	if loops != nil {
		f.notef("links that lead back to where they begin are left out: %d, as in line %d", len(loops), loops[0].Line)
	}
	f.Links = kept
}

// pairOpposites makes one link of two that are listed in opposite directions.
// It refuses two that differ, as they cannot be one.
func (f *File) pairOpposites(path string) error {
	var kept []Link
	unpaired := map[[2]End][]Link{}
	for _, l := range f.Links {
		way, back := [2]End{l.From, l.To}, [2]End{l.To, l.From}
		if len(unpaired[back]) == 0 {
			unpaired[way] = append(unpaired[way], l)
			kept = append(kept, l)
			continue
		}
		if opposite := unpaired[back][0]; !sameProperties(l, opposite) {
			const differ = "the way from %s to %s is not like the way back, in line %d; a link is the same both ways"
			return blame(path, l.Line, differ, l.From.Name, l.To.Name, opposite.Line)
		}
		unpaired[back] = unpaired[back][1:]
	}
	f.Links = kept
	return nil
}

func sameProperties(a, b Link) bool {
	for _, column := range Properties {
		if a.Property(column).Text != b.Property(column).Text {
			return false
		}
	}
	return true
}

func blame(path string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", path, line, fmt.Sprintf(format, args...))
}

// wholeNumber reads digits alone.
func wholeNumber(text string) (number int, ok bool) {
	unsigned, err := strconv.ParseUint(text, 10, 31)
	return int(unsigned), err == nil
}

// IsNumber tells whether a name is a bare one.
func IsNumber(name string) bool {
	_, ok := wholeNumber(name)
	return ok
}

// Tidy makes a name of any text. What a name may not hold becomes _, and one that has no letter in front gets an x.
func Tidy(text string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(" _.:/-", r) {
			return r
		}
		return '_'
	}, strings.TrimSpace(text))
	first, _ := utf8.DecodeRuneInString(name)
	if name == "" || IsNumber(name) || unicode.IsLetter(first) {
		return name
	}
	return "x" + name
}
