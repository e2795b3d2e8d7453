package scenario

import (
	"cmp"
	"errors"
	"fmt"

	"hwsim/internal/table"
	"hwsim/scenario/internal/netfile"
)

// The columns of a topology.
var (
	linkEnds       = []table.Column{{Names: netfile.From}, {Names: netfile.To}}
	linkProperties = []table.Column{
		{Names: netfile.Latency, IsUnit: times().isUnit, Guarded: true},
		{Names: netfile.Rate, IsUnit: rates().isUnit},
	}
)

// readLinkTable reads a topology from a table with a header. Its names are all numbers, or none is.
func (s *Scenario) readLinkTable(f *linkFile) error {
	return s.readTable(f.path, linkEnds, linkProperties, func(row []table.Cell) error {
		ends := [2]netfile.End{{Name: row[0].Text}, {Name: row[1].Text}}
		for _, end := range ends {
			if len(f.units) > 0 && netfile.IsNumber(end.Name) && !netfile.IsNumber(f.units[0].name) {
				return fmt.Errorf(notAName, end.Name)
			}
		}
		return f.addLink(ends, row[0].Line, row[2], row[3])
	})
}

// readForeignLinks reads a topology in another tool's form. There, names that differ are different units.
func (s *Scenario) readForeignLinks(f *linkFile, read netfile.Reader) error {
	file, err := read(f.path)
	if err != nil {
		return err
	}
	if len(file.Links) == 0 {
		return fmt.Errorf("%s has no links", f.path)
	}
	f.foreign = true
	spellings := map[string]string{} // by key
	tellApart := func(end *netfile.End) error {
		spelt := end.Name
		end.Name = netfile.Tidy(spelt)
		key := keyOf(end.Name)
		spellings[key] = cmp.Or(spellings[key], spelt)
		if spellings[key] != spelt {
			return fmt.Errorf("%.40q and %.40q are one name to hwsim; spell them alike, or rename one", spellings[key], spelt)
		}
		return nil
	}
	for _, l := range file.Links {
		err := errors.Join(tellApart(&l.From), tellApart(&l.To))
		if err == nil {
			err = f.addLink([2]netfile.End{l.From, l.To}, l.Line, l.Property(netfile.Latency), l.Property(netfile.Rate))
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", f.path, l.Line, err)
		}
	}
	for _, note := range file.Notes {
		s.notef("%s: %s", f.path, note)
	}
	if unread := file.Unread(); unread != nil {
		s.notef("%s: not read: %.200s", f.path, few(unread))
	}
	return nil
}
