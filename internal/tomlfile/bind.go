package tomlfile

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

	"github.com/BurntSushi/toml"

	"hwsim/internal/must"
	"hwsim/internal/suggest"
)

// KeyError blames one key. A member of a list of tables appears in the path as its index.
type KeyError struct {
	Path []string
	Err  error
}

// Under puts keys before the path. No error stays none.
func (e *KeyError) Under(keys ...string) *KeyError {
	if e != nil {
		e.Path = slices.Concat(keys, e.Path)
	}
	return e
}

// Schema says what a struct's tags cannot. A field has the tag `toml` for its key, and may have
// `range` for its least and greatest number, `unit` for what that counts, `choices` for its texts,
// `most` for its tables, and `path` if it names files. With `text`, it passes a text on to the field with
// that key, and giving one of the two clears the other. A map[string]any with the tag `added`
// holds further tables by their keys, each as a pointer to a struct.
type Schema struct {
	Choices func(tag string) []string // if nil, the tag's words
	Member  func(index int) any       // the defaults of one in a list of tables
	// Measure reads text, such as "1us", as a number of a field's unit.
	// If it is nil, such a field is left as it was, and PassedOver is set.
	Measure    func(text, unit string) (float64, error)
	PassedOver bool
}

// Bind fills a struct from a file. The fields that it does not give keep their values.
func (s *Schema) Bind(into any, f *File) *KeyError {
	root := reflect.ValueOf(into).Elem()
	return binder{s, root}.table(root, f.document)
}

// Set fills one field of a struct from a value as it is typed on a command line,
// where text needs no quotes. It returns the key as the tags spell it.
func (s *Schema) Set(into any, key []string, text string) (path []string, err error) {
	to := reflect.ValueOf(into).Elem()
	b, f := binder{s, to}, field{}
	var table reflect.Value
	for _, part := range key {
		if to.Kind() != reflect.Struct {
			return nil, fmt.Errorf("%s is not a table", strings.Join(path, "."))
		}
		f, err = b.field(to, part)
		if err != nil {
			return nil, err
		}
		table, to, path = to, f.value, append(path, f.key)
	}
	if bad := b.bindField(table, f, typed(strings.TrimSpace(text), to.Kind())); bad != nil {
		return nil, bad.Err
	}
	return path, nil
}

func typed(text string, kind reflect.Kind) any {
	if kind != reflect.String {
		for _, spelt := range []string{text, strings.ToLower(text)} {
			if f, err := Parse("", "value = "+spelt); err == nil && len(f.document) == 1 {
				return f.document["value"]
			}
		}
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && kind == reflect.Float64 {
		return number // such as .5, which TOML lacks
	}
	return strings.Trim(text, `"'`)
}

type binder struct {
	*Schema
	root reflect.Value
}

// bindField is bind for a field of a table, which may have another for its texts.
func (b binder) bindField(table reflect.Value, f field, value any) *KeyError {
	if key, shares := f.tag.Lookup("text"); shares {
		other := must.Get(b.field(table, key))
		if _, isText := value.(string); isText {
			f, other = other, f
		}
		other.value.SetZero()
	}
	return b.bind(f.value, f.tag, value)
}

// bind stores a decoded value in a field, and checks it against the field's tags.
func (b binder) bind(to reflect.Value, tags reflect.StructTag, value any) *KeyError {
	var err error
	switch target := to.Addr().Interface().(type) {
	case toml.Unmarshaler:
		err = target.UnmarshalTOML(value)
	case *bool:
		*target, err = as[bool](value, "true or false")
	case *string:
		*target, err = b.text(tags, value)
	case *int, *int64, *float64:
		err = b.number(to, tags, value)
	case **int: // a number for which 0 is not the same as leaving it out
		*target = new(int)
		err = b.number(to.Elem(), tags, value)
	case *[]int, *[]float64, *[]string:
		return b.list(to, tags, value)
	case *any:
		*target = value
	default:
		if to.Kind() == reflect.Slice {
			return b.tables(to, tags, tablesOf(value))
		}
		table, err := as[map[string]any](value, "a table")
		if err != nil {
			return &KeyError{Err: err}
		}
		if to.Kind() == reflect.Map {
			return b.dictionary(to, tags, table)
		}
		return b.table(to, table)
	}
	if err != nil {
		return &KeyError{Err: err}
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

func (b binder) text(tags reflect.StructTag, value any) (string, error) {
	text, err := as[string](value, "text in quotes")
	if err != nil {
		return "", err
	}
	if _, isPath := tags.Lookup("path"); isPath && strings.ContainsAny(text, "\b\t\n\f\r\x1b") {
		return "", fmt.Errorf("a backslash in %.80q made a control character%s", text, backslashes)
	}
	choices := strings.Fields(tags.Get("choices"))
	if b.Choices != nil {
		choices = b.Choices(tags.Get("choices"))
	}
	if len(choices) == 0 {
		return strings.TrimSpace(text), nil
	}
	return suggest.Find("value", text, choices)
}

// number stores one, which may be written as text with a unit if the field has one.
func (b binder) number(to reflect.Value, tags reflect.StructTag, value any) error {
	text, isText := value.(string)
	unit := tags.Get("unit")
	if !isText || unit == "" {
		return bindNumber(to, tags, value)
	}
	if b.Measure == nil {
		b.PassedOver = true
		return nil
	}
	measured, err := b.Measure(text, unit)
	if err != nil {
		return fmt.Errorf("%w; or give a number of %s, without quotes", err, unit)
	}
	if err := bindNumber(to, tags, measured); err != nil {
		return fmt.Errorf("%.40q in %s: %w", text, unit, err)
	}
	return nil
}

func bindNumber(to reflect.Value, tags reflect.StructTag, value any) error {
	whole, isWhole := value.(int64)
	number, err := as[float64](value, "a number")
	if isWhole {
		number = float64(whole)
	} else if err != nil {
		return err
	} else {
		whole = int64(number)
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

func (b binder) list(to reflect.Value, tags reflect.StructTag, value any) (bad *KeyError) {
	want, numbers := "a list of texts", to.Type().Elem().Kind() != reflect.String
	if numbers {
		want = "a list of numbers"
	} else if text, lone := value.(string); lone {
		value = []any{text}
	}
	list, err := as[[]any](value, want)
	if err != nil {
		return &KeyError{Err: err}
	}
	if numbers && len(list) == 0 {
		return &KeyError{Err: errors.New("the list is empty")}
	}
	to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
	for i := 0; i < len(list) && bad == nil; i++ {
		bad = b.bind(to.Index(i), tags, list[i])
	}
	return bad
}

// dictionary fills a map, whose keys are the user's to choose.
func (b binder) dictionary(to reflect.Value, tags reflect.StructTag, table map[string]any) *KeyError {
	to.Set(reflect.MakeMap(to.Type()))
	for _, key := range slices.Sorted(maps.Keys(table)) {
		member := reflect.New(to.Type().Elem()).Elem()
		if bad := b.bind(member, tags, table[key]); bad != nil {
			return bad.Under(key)
		}
		to.SetMapIndex(reflect.ValueOf(key), member)
	}
	return nil
}

func (b binder) table(to reflect.Value, table map[string]any) *KeyError {
	given := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		f, err := b.field(to, key)
		if err == nil && given[f.key] != "" {
			err = fmt.Errorf("it repeats the key %q", given[f.key])
		}
		if err != nil {
			return &KeyError{[]string{key}, err}
		}
		given[f.key] = key
		if bad := b.bindField(to, f, table[key]); bad != nil {
			return bad.Under(key)
		}
	}
	return nil
}

func (b binder) tables(to reflect.Value, tags reflect.StructTag, tables []any) *KeyError {
	if len(tables) == 0 {
		return &KeyError{Err: errors.New("want one or more tables, each under its name in [[double brackets]]")}
	}
	if most, err := strconv.Atoi(tags.Get("most")); err == nil && len(tables) > most {
		return &KeyError{Err: fmt.Errorf("%d tables are past the limit of %d", len(tables), most)}
	}
	to.Set(reflect.MakeSlice(to.Type(), len(tables), len(tables)))
	for i, table := range tables {
		if b.Member != nil {
			to.Index(i).Set(reflect.ValueOf(b.Member(i)))
		}
		if bad := b.bind(to.Index(i), tags, table); bad != nil {
			return bad.Under(strconv.Itoa(i))
		}
	}
	return nil
}
