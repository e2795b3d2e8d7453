package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/experiment"
	"hwsim/internal/atomicfile"
)

// Cell is part of a result. Its value is a float64 if it is a figure, and nil if there is none.
type Cell struct {
	Column   string
	Value    any
	Optional bool // a table has the column only if some row has a value
}

// Row is a row of a tidy table.
type Row []Cell

// RowOf lays out a group's results under their names in JSON, such as latency_p99, and then those of its run.
func RowOf(r *experiment.Result, group int) Row {
	row := Cells(r.Traffic[group])
	row[0].Column = "traffic"
	row = append(row, Cell{Column: "measured_from", Value: r.Warmup}, Cell{Column: "measured_cycles", Value: r.Cycles})
	row = append(row, flatten("completion", reflect.ValueOf(r.Completion), false, true)...)
	row = append(row, flatten("unfinished", reflect.ValueOf(r.Unfinished), !r.Unfinished, true)...)
	return append(row, Cell{Column: "digest", Value: r.Digest})
}

// Cells lays out a struct under its names in JSON, or those of its csv tags. It leaves lists out.
func Cells(fields any) Row { return flatten("", reflect.ValueOf(fields), false, false) }

func flatten(column string, value reflect.Value, absent, optional bool) (row Row) {
	cell := Cell{Column: column, Optional: optional}
	switch {
	case value.Kind() == reflect.Pointer && value.IsNil():
		return flatten(column, reflect.Zero(value.Type().Elem()), true, optional)
	case value.Kind() == reflect.Pointer:
		return flatten(column, value.Elem(), absent, optional)
	case value.Kind() == reflect.Struct:
		for field, member := range value.Fields() {
			name, option, _ := strings.Cut(cmp.Or(field.Tag.Get("csv"), field.Tag.Get("json")), ",")
			if name == "-" || !field.IsExported() {
				continue
			}
			name = strings.TrimPrefix(column+"_"+name, "_")
			omitted := option != "" && member.IsZero() // as in JSON
			row = append(row, flatten(name, member, absent || omitted, optional || option != "")...)
		}
		return row
	case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
		return nil
	case absent:
	case value.CanConvert(reflect.TypeFor[float64]()):
		cell.Value = value.Convert(reflect.TypeFor[float64]()).Float()
	default:
		cell.Value = value.Interface()
	}
	return Row{cell}
}

// Get returns the value in a column, or nil.
func (r Row) Get(column string) any {
	if i := slices.IndexFunc(r, func(c Cell) bool { return c.Column == column }); i >= 0 {
		return r[i].Value
	}
	return nil
}

// Table writes rows that have the same columns as text, below a header. Numbers keep every digit.
func Table(rows []Row) [][]string {
	if len(rows) == 0 {
		return nil
	}
	table := make([][]string, len(rows)+1)
	for i, cell := range rows[0] {
		if cell.Optional && !slices.ContainsFunc(rows, func(r Row) bool { return r[i].Value != nil }) {
			continue
		}
		table[0] = append(table[0], cell.Column)
		for at, row := range rows {
			table[at+1] = append(table[at+1], spell(row[i].Value))
		}
	}
	return table
}

func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// SeriesRows returns a row for each window of a group, after the same first cells.
func SeriesRows(first Row, group string, series []experiment.Point) (rows []Row) {
	for _, p := range series {
		rows = append(rows, slices.Concat(first, Row{{Column: "traffic", Value: group}}, Cells(p)))
	}
	return rows
}

// LaneRows returns a row for each lane of a run, after the same first cells.
func LaneRows(first Row, r *experiment.Result) (rows []Row) {
	for _, lane := range r.ByLane {
		rows = append(rows, slices.Concat(first, Cells(lane)))
	}
	return rows
}

var negative = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// writeCSV writes a table so that no spreadsheet takes its text for formulas.
func writeCSV(folder, name string, table [][]string) error {
	return atomicfile.Write(filepath.Join(folder, name), func(to io.Writer) error {
		w := csv.NewWriter(to)
		var safe []string
		for _, row := range table {
			safe = safe[:0]
			for _, cell := range row {
				if !negative.MatchString(cell) {
					cell = experiment.CSVText(cell)
				}
				safe = append(safe, cell)
			}
			_ = w.Write(safe) // it keeps its first error
		}
		w.Flush()
		return w.Error()
	})
}
