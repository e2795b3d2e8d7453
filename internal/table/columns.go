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

var withoutMarks = strings.NewReplacer("(", "", ")", "", "[", "", "]", "", "#", "", "µ", "u", "μ", "u")

func (w *wanted) match(h *header, doubtful bool) error {
	var names []string
	for _, name := range h.spelled {
		names = append(names, suggest.Plain(withoutMarks.Replace(name))) // so "Time (ns)" is time_ns
	}
	var picks []pick
	var missing []Column
	for i, column := range slices.Concat(w.required, w.optional) {
		p := pick{column[0], -1}
		if alias := slices.IndexFunc(column, func(name string) bool { return slices.Contains(names, suggest.Plain(name)) }); alias >= 0 {
			p = pick{column[alias], slices.Index(names, suggest.Plain(column[alias]))}
		} else if i < len(w.required) {
			missing = append(missing, column)
		}
		picks = append(picks, p)
	}
	others := slices.Clone(names)
	for _, p := range picks {
		if p.place >= 0 {
			others[p.place] = ""
		}
	}
	if doubtful && slices.ContainsFunc(others, filled) {
		return nil
	} else if missing != nil {
		if len(missing) < len(w.required) && (w.missing == nil || len(missing) < len(w.missing)) {
			w.nearest, w.missing = h.line, missing
		}
		return nil
	}
	for _, p := range picks {
		for i, other := range others {
			if other == suggest.Plain(p.name) {
				return fmt.Errorf("two columns are named %s", p.name)
			} else if p.place < 0 && (strings.Contains(other, p.name) || suggest.Distance(other, p.name) <= 1) {
				return fmt.Errorf("the column %.40q would not be read; name it %s, or else something less like that", h.spelled[i], p.name)
			}
		}
	}
	h.picks = picks
	return nil
}

func (w *wanted) lack() string {
	spell := func(columns []Column) string {
		var names []string
		for _, c := range columns {
			if names = append(names, c[0]); len(c) > 1 && w.missing != nil {
				names[len(names)-1] += " (or " + strings.Join(c[1:], ", ") + ")"
			}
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
	if doubtful || !slices.ContainsFunc(h.spelled, func(name string) bool { return v.byPlain[suggest.Plain(name)] != "" }) {
		return nil
	}
	named := map[string]bool{}
	for place, spelled := range h.spelled {
		switch name := v.byPlain[suggest.Plain(spelled)]; {
		case named[name]:
			return fmt.Errorf("two columns are named %s", name)
		case name != "":
			h.picks, named[name] = append(h.picks, pick{name, place}), true
		case !filled(spelled):
			h.unread = append(h.unread, place)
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
