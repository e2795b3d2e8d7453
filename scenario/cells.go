package scenario

import (
	"fmt"
	"strings"

	"hwsim/internal/quantity"
	"hwsim/internal/table"
)

// measures reads the cells of tables that hold one kind of quantity.
type measures struct {
	count string                             // what the model counts it in, such as "cycles"
	read  func(text string) (float64, error) // one of the package quantity
	known map[string]float64                 // what read gives for one of each unit so far
}

func times() *measures { return &measures{"cycles", quantity.Nanoseconds, map[string]float64{}} }
func sizes() *measures { return &measures{"flits", quantity.Bytes, map[string]float64{}} }
func rates() *measures { return &measures{"", quantity.Gbps, map[string]float64{}} }

func (m *measures) isCount(unit string) bool {
	return m.count != "" && (strings.EqualFold(unit, m.count) || strings.EqualFold(unit, m.count[:len(m.count)-1]))
}

// isUnit tells whether a heading may end so.
func (m *measures) isUnit(unit string) bool {
	_, err := m.read("1" + unit)
	return err == nil || m.isCount(unit)
}

// value reads a number in a unit, as nanoseconds, bytes or Gb/s.
func (m *measures) value(number table.Cell, unit string) (float64, error) {
	factor, known := m.known[unit]
	if !known {
		if _, err := m.read(number.Text + unit); err != nil && !m.isUnit(unit) {
			return 0, fmt.Errorf("%s: %w", number.Column, err)
		}
		factor, _ = m.read("1" + unit)
		m.known[unit] = factor
	}
	value, err := number.Number(0, 1e18)
	return value * factor, err
}

// readTable is table.Read that names the columns which it passes over.
func (s *Scenario) readTable(path string, required, optional []table.Column, visit func([]table.Cell) error) error {
	unread, err := table.Read(path, required, optional, visit)
	if err == nil && unread != nil {
		s.notef("%s: not read: %s", path, few(unread))
	}
	return err
}

// few lists the first of some names.
func few(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
