package tomlfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hwsim/internal/suggest"
)

// field is a key of a table, and where its value goes.
type field struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

// fieldsOf returns those of a table, or of a list of tables, that a file may give.
func fieldsOf(table reflect.Value) (fields []field) {
	if table.Kind() == reflect.Slice {
		table = reflect.Zero(table.Type().Elem())
	}
	if table.Kind() != reflect.Struct {
		return nil
	}
	layout := layoutOf(table.Type())
	fields = make([]field, 0, len(layout))
	for _, s := range layout {
		value := table.FieldByIndex(s.index)
		if s.added {
			fields = append(fields, addedFields(value.Interface().(map[string]any))...)
		} else {
			fields = append(fields, field{s.key, s.tag, value})
		}
	}
	return fields
}

// slot is a struct's field that holds a key, or added tables.
type slot struct {
	index []int
	key   string
	tag   reflect.StructTag
	added bool
}

var layouts sync.Map // a []slot for each reflect.Type, since tags are slow to read

func layoutOf(table reflect.Type) (layout []slot) {
	if known, ok := layouts.Load(table); ok {
		return known.([]slot)
	}
	for f := range table.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		_, added := f.Tag.Lookup("added")
		if added || key != "" && key != "-" {
			layout = append(layout, slot{f.Index, key, f.Tag, added})
		} else if f.Anonymous && f.Type.Kind() == reflect.Struct { // its keys are the table's
			for _, inner := range layoutOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				layout = append(layout, inner)
			}
		}
	}
	layouts.Store(table, layout)
	return layout
}

// addedFields returns a field for each pointer to a struct.
func addedFields(tables map[string]any) (fields []field) {
	for _, key := range slices.Sorted(maps.Keys(tables)) {
		fields = append(fields, field{key: key, value: reflect.ValueOf(tables[key]).Elem()})
	}
	return fields
}

// field finds the one that a key names.
func (b binder) field(table reflect.Value, key string) (field, error) {
	fields := fieldsOf(table)
	keys := make([]string, 0, len(fields))
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	found, err := suggest.Find("key", key, keys)
	if err == nil {
		return fields[slices.Index(keys, found)], nil
	}
	if home := homeOf(b.root, key); strings.Contains(home, ".") {
		err = fmt.Errorf("unknown key %q here; did you mean %s?", key, home)
	} else if home != "" {
		err = fmt.Errorf("unknown key %q here; it belongs at the top, above any [table]", key)
	}
	return field{}, err
}

// homeOf returns the full name of a key that was put in the wrong table, or "".
func homeOf(table reflect.Value, key string) string {
	for _, f := range fieldsOf(table) {
		if suggest.Same(f.key, key) {
			return f.key
		}
		if home := homeOf(f.value, key); home != "" {
			return f.key + "." + home
		}
	}
	return ""
}

// Key is one that holds a value, not a table. A member of a list of tables appears in its path as an index.
type Key struct {
	Path  []string
	Tag   reflect.StructTag
	Value reflect.Value
}

// Keys lists those of the struct that root points to, in the order of its fields.
func Keys(root any) []Key { return appendKeys(nil, Key{Value: reflect.ValueOf(root).Elem()}) }

func appendKeys(keys []Key, at Key) []Key {
	under := func(name string) []string { return append(slices.Clip(at.Path), name) }
	fields := fieldsOf(at.Value)
	switch {
	case len(fields) == 0:
		return append(keys, at)
	case at.Value.Kind() == reflect.Slice:
		for i := range at.Value.Len() {
			keys = appendKeys(keys, Key{under(strconv.Itoa(i)), at.Tag, at.Value.Index(i)})
		}
	default:
		for _, f := range fields {
			keys = appendKeys(keys, Key{under(f.key), f.tag, f.value})
		}
	}
	return keys
}
