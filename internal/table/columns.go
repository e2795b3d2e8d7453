package table

import (
	"fmt"
	"slices"
	"strings"

	"hwsim/internal/suggest"
)

// wanted is the columns of a file that may have others.
type wanted struct {
	required, optional []Column

	nearest int // the line that had most of them
	missing []Column
}

var withoutMarks = strings.NewReplacer("(", " ", ")", "", "[", " ", "]", "", "#", "", "µ", "u", "μ", "u")

func (w *wanted) match(h *header, doubtful bool) error {
	var headings []string
	for _, spelled := range h.spelled {
		headings = append(headings, withoutMarks.Replace(spelled))
	}
	columns := slices.Concat(w.required, w.optional)
	var picks []pick
	var missing []Column
	for i, column := range columns {
		p := column.find(headings)
		p.required = i < len(w.required)
		if p.required && p.place < 0 {
			missing = append(missing, column)
		}
		picks = append(picks, p)
	}
	var others []other
	for place := range headings {
		if !slices.ContainsFunc(picks, func(p pick) bool { return p.place == place }) {
			others = append(others, other{place: place})
		}
	}
	if doubtful && slices.ContainsFunc(others, func(o other) bool { return filled(headings[o.place]) }) {
		return nil
	}
	if missing != nil {
		if len(missing) < len(w.required) && (w.missing == nil || len(missing) < len(w.missing)) {
			w.nearest, w.missing = h.line, missing
		}
		return nil
	}
	for i, p := range picks {
		for _, o := range others {
			name := suggest.Plain(headings[o.place])
			alike := strings.Contains(name, p.name) || suggest.Distance(name, p.name) <= 1
			if p.place >= 0 && name == suggest.Plain(headings[p.place]) {
				return fmt.Errorf("two columns are named %s", p.name)
			}
			if p.place < 0 && columns[i].Guarded && alike {
				const advice = "the column %.40q would not be read; name it %s, or else something less like that"
				return fmt.Errorf(advice, h.spelled[o.place], p.name)
			}
		}
	}
	h.picks, h.others = picks, others
	return nil
}

// find looks for the column's names in order. Of headings with the same, it takes one that has a unit.
func (c Column) find(headings []string) pick {
	found := pick{name: c.Names[0], place: -1}
	for _, name := range c.Names {
		for place, heading := range headings {
			unit, named := c.cutName(heading, name)
			if named && (found.place < 0 || found.unit == "" && unit != "") {
				found = pick{name: name, place: place, unit: unit}
			}
		}
		if found.place >= 0 {
			break
		}
	}
	if found.unit != "" {
		found.name += "_" + found.unit
	}
	return found
}

// cutName tells whether a heading is a name, and returns any unit after it in the heading's own letter case.
func (c Column) cutName(heading, name string) (unit string, named bool) {
	if suggest.Same(heading, name) {
		return "", true
	}
	if c.IsUnit == nil || !strings.HasPrefix(suggest.Plain(heading), suggest.Plain(name)) {
		return "", false
	}
	for end := range heading {
		if suggest.Same(heading[:end], name) {
			rest := heading[end:]
			unit = strings.Trim(rest, "_- \t\r\n")
			const plural = 1 // the length of what follows the name in "delays"
			return unit, len(rest) > plural && c.IsUnit(unit)
		}
	}
	return "", false
}

func (w *wanted) lack() string {
	spell := func(columns []Column) string {
		var names []string
		for _, c := range columns {
			name := c.Names[0]
			if len(c.Names) > 1 && w.missing != nil {
				name += " (or " + strings.Join(c.Names[1:], ", ") + ")"
			}
			names = append(names, name)
		}
		return strings.Join(names, ", ")
	}
	if w.missing == nil {
		return "no header line names the columns " + spell(w.required)
	}
	return fmt.Sprintf("the header in line %d has no column %s", w.nearest, spell(w.missing))
}

// vocabulary is the columns of a file that may have no others.
type vocabulary struct {
	known, remarks []string
	byPlain        map[string]string // the known ones
}

func newVocabulary(known, remarks []string) *vocabulary {
	v := &vocabulary{known, remarks, map[string]string{}}
	for _, name := range known {
		v.byPlain[suggest.Plain(name)] = name
	}
	return v
}

func (v *vocabulary) match(h *header, doubtful bool) error {
	known := func(name string) bool { return v.byPlain[suggest.Plain(name)] != "" }
	if doubtful || !slices.ContainsFunc(h.spelled, known) {
		return nil
	}
	named := map[string]bool{}
	for place, spelled := range h.spelled {
		switch name := v.byPlain[suggest.Plain(spelled)]; {
		case named[name]:
			return fmt.Errorf("two columns are named %s", name)
		case name != "":
			h.picks, named[name] = append(h.picks, pick{name: name, place: place}), true
		case !filled(spelled):
			h.unnamed = append(h.unnamed, place)
		case !slices.Contains(v.remarks, suggest.Plain(spelled)):
			_, err := suggest.Find("column", strings.TrimSpace(spelled), slices.Concat(v.known, v.remarks))
			return err
		}
	}
	return nil
}

func (v *vocabulary) lack() string {
	return "no header line names a column such as " + strings.Join(v.known[:min(len(v.known), 8)], ", ")
}
