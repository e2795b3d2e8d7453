package tomlfile

import (
	"fmt"
	"reflect"
	"slices"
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
