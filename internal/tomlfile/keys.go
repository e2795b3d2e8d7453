package tomlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"hwsim/internal/suggest"
)

func keyOf(f reflect.StructField) string {
	key, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
	return key
}

// fieldsOf returns those of a table, or of a list of tables, that a file may give.
func fieldsOf(table reflect.Type) []reflect.StructField {
	if table.Kind() == reflect.Slice {
		table = table.Elem()
	}
	if table.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(table.Fields()), func(f reflect.StructField) bool { return keyOf(f) == "" || keyOf(f) == "-" })
}

// field finds the one that a key names.
func (b binder) field(table reflect.Type, key string) (reflect.StructField, error) {
	fields, keys := fieldsOf(table), []string(nil)
	for _, f := range fields {
		keys = append(keys, keyOf(f))
	}
	found, err := suggest.Find("key", key, keys)
	if err == nil {
		return fields[slices.Index(keys, found)], nil
	} else if home := homeOf(b.root, key); strings.Contains(home, ".") {
		err = fmt.Errorf("unknown key %q here; did you mean %s?", key, home)
	} else if home != "" {
		err = fmt.Errorf("unknown key %q here; it belongs at the top, above any [table]", key)
	}
	return reflect.StructField{}, err
}

// homeOf returns the full name of a key that was put in the wrong table, or "".
func homeOf(table reflect.Type, key string) string {
	for _, f := range fieldsOf(table) {
		if suggest.Same(keyOf(f), key) {
			return keyOf(f)
		} else if home := homeOf(f.Type, key); home != "" {
			return keyOf(f) + "." + home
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
func Keys(root any) []Key { return keysUnder(Key{Value: reflect.ValueOf(root).Elem()}) }

func keysUnder(at Key) (keys []Key) {
	under := func(name string, tag reflect.StructTag, value reflect.Value) []Key {
		return keysUnder(Key{append(slices.Clip(at.Path), name), tag, value})
	}
	fields := fieldsOf(at.Value.Type())
	switch {
	case len(fields) == 0:
		return []Key{at}
	case at.Value.Kind() == reflect.Slice:
		for i := range at.Value.Len() {
			keys = append(keys, under(strconv.Itoa(i), at.Tag, at.Value.Index(i))...)
		}
	default:
		for _, f := range fields {
			keys = append(keys, under(keyOf(f), f.Tag, at.Value.FieldByIndex(f.Index))...)
		}
	}
	return keys
}
