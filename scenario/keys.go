package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"hwsim/internal/suggest"
)

const maxGroups = 256

// keyError blames one key. A traffic group appears in the path as its index.
type keyError struct {
	path []string
	error
}

func blame(key string, format string, args ...any) *keyError {
	return &keyError{strings.Split(key, "."), fmt.Errorf(format, args...)}
}

func (e *keyError) under(key string) *keyError {
	if e != nil {
		e.path = append([]string{key}, e.path...)
	}
	return e
}

// field finds the field of a struct that a key names.
func field(table reflect.Value, key string) (value reflect.Value, tags reflect.StructTag, name string, err error) {
	var names []string
	for f := range table.Type().Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("toml"), ","); f.IsExported() {
			names = append(names, name)
		}
	}
	if name, err = suggest.Find("key", key, names); err != nil {
		if home := homeOf(reflect.TypeFor[Scenario](), key); home != "" && within(reflect.TypeFor[Scenario](), table.Type()) {
			err = fmt.Errorf("unknown key %q here; did you mean %s?", key, home)
		}
		return value, "", "", err
	}
	i := slices.Index(names, name)
	return table.Field(i), table.Type().Field(i).Tag, name, nil
}

// within tells whether a type is a table, or one of those in it.
func within(table, part reflect.Type) bool {
	if table.Kind() == reflect.Slice {
		table = table.Elem()
	}
	return table == part || table.Kind() == reflect.Struct &&
		slices.ContainsFunc(slices.Collect(table.Fields()), func(f reflect.StructField) bool { return f.IsExported() && within(f.Type, part) })
}

// homeOf returns the full name of a key that was put in the wrong table, or "".
func homeOf(table reflect.Type, key string) string {
	if table.Kind() == reflect.Slice {
		table = table.Elem()
	}
	if table.Kind() != reflect.Struct {
		return ""
	}
	for f := range table.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		if !f.IsExported() {
			continue
		} else if name == key {
			return name
		}
		if home := homeOf(f.Type, key); home != "" {
			return name + "." + home
		}
	}
	return ""
}

// bind stores a decoded TOML value in a field, and checks it against the field's tags.
func bind(to reflect.Value, tags reflect.StructTag, value any) *keyError {
	var err error
	switch target := to.Addr().Interface().(type) {
	case *[]Traffic:
		return bindGroups(target, value)
	case *Nodes:
		*target, err = parseNodes(value)
	case *bool:
		*target, err = as[bool](value, "true or false")
	case *string:
		*target, err = as[string](value, "text in quotes")
		if names := choices(tags.Get("choices")); err == nil && names != nil {
			*target, err = suggest.Find("value", *target, names)
		}
	case *int, *int64, *float64:
		err = bindNumber(to, tags, value)
	case *[]int, *[]float64, *[]string:
		return bindList(to, tags, value)
	case *any:
		*target = value
	default:
		if table, ok := value.(map[string]any); ok && to.Kind() == reflect.Map {
			return bindMap(to, tags, table)
		}
		return bindTable(to, value)
	}
	if err != nil {
		return &keyError{error: err}
	}
	return nil
}

func as[T any](value any, want string) (T, error) {
	typed, ok := value.(T)
	if !ok {
		return typed, fmt.Errorf("want %s, not %s", want, describe(value))
	}
	return typed, nil
}

func describe(value any) string {
	switch value.(type) {
	case string:
		return fmt.Sprintf("the text %.40q", value)
	case map[string]any:
		return "a table"
	case []any, []map[string]any:
		return "a list"
	}
	return fmt.Sprint(value)
}

func bindNumber(to reflect.Value, tags reflect.StructTag, value any) error {
	whole, isWhole := value.(int64)
	number, err := as[float64](value, "a number")
	if isWhole {
		number = float64(whole)
	} else if whole = int64(number); err != nil {
		return err
	}
	var low, high float64
	if _, err := fmt.Sscan(cmp.Or(tags.Get("range"), "-9e18 9e18"), &low, &high); err != nil {
		return err
	}
	plain := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	switch {
	case math.IsNaN(number) || number < low || number > high:
		return fmt.Errorf("%v is out of range: want %s to %s", value, plain(low), plain(high))
	case to.CanFloat():
		to.SetFloat(number)
	case number != math.Trunc(number):
		return fmt.Errorf("want a whole number, not %v", value)
	default:
		to.SetInt(whole)
	}
	return nil
}

func bindList(to reflect.Value, tags reflect.StructTag, value any) (bad *keyError) {
	want, numbers := "a list of texts", to.Type().Elem().Kind() != reflect.String
	if numbers {
		want = "a list of numbers"
	} else if text, lone := value.(string); lone {
		value = []any{text}
	}
	list, err := as[[]any](value, want)
	if err != nil {
		return &keyError{error: err}
	} else if numbers && len(list) == 0 {
		return &keyError{error: errors.New("the list is empty")}
	}
	to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
	for i := 0; i < len(list) && bad == nil; i++ {
		bad = bind(to.Index(i), tags, list[i])
	}
	return bad
}

// bindMap fills a map, whose keys are the user's to choose.
func bindMap(to reflect.Value, tags reflect.StructTag, table map[string]any) *keyError {
	to.Set(reflect.MakeMap(to.Type()))
	for _, key := range slices.Sorted(maps.Keys(table)) {
		member := reflect.New(to.Type().Elem()).Elem()
		if bad := bind(member, tags, table[key]); bad != nil {
			return bad.under(key)
		}
		to.SetMapIndex(reflect.ValueOf(key), member)
	}
	return nil
}

func bindTable(to reflect.Value, value any) *keyError {
	table, err := as[map[string]any](value, "a table")
	if err != nil {
		return &keyError{error: err}
	}
	given := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		target, tags, name, err := field(to, key)
		if err == nil && given[name] != "" {
			err = fmt.Errorf("it repeats the key %q", given[name])
		}
		if err != nil {
			return &keyError{[]string{key}, err}
		}
		given[name] = key
		if bad := bind(target, tags, table[key]); bad != nil {
			return bad.under(key)
		}
	}
	return nil
}

func bindGroups(groups *[]Traffic, value any) *keyError {
	tables := tablesOf(value)
	if len(tables) == 0 {
		return &keyError{error: errors.New("want one or more tables [[traffic]]")}
	} else if len(tables) > maxGroups {
		return &keyError{error: fmt.Errorf("%d groups are past the limit of %d", len(tables), maxGroups)}
	}
	*groups = make([]Traffic, len(tables))
	for i, table := range tables {
		g := &(*groups)[i]
		if *g = defaultTraffic("main"); i > 0 {
			g.Name = fmt.Sprint("group", i+1)
		}
		if bad := bindTable(reflect.ValueOf(g).Elem(), table); bad != nil {
			return bad.under(strconv.Itoa(i))
		}
	}
	return nil
}

// tablesOf returns the members of [[traffic]], however it was written.
func tablesOf(value any) (tables []any) {
	switch value := value.(type) {
	case []any:
		return value
	case map[string]any:
		return []any{value}
	case []map[string]any:
		for _, table := range value {
			tables = append(tables, table)
		}
	}
	return tables
}
