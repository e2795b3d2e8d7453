package tomlfile

import (
	"encoding"
	"reflect"
	"strconv"
	"strings"
)

// Omitted tells whether a key has the value that stands for leaving it out.
func (k Key) Omitted() bool {
	empty := k.Value.IsZero() || k.Value.Kind() == reflect.Slice && k.Value.Len() == 0
	return empty && strings.Contains(k.Tag.Get("toml"), ",omit")
}

// Check holds a key's value, which a program has set, to what a file may give.
func (s *Schema) Check(key Key) error { return s.store(reflect.New(key.Value.Type()).Elem(), key) }

// Put is Check, and copies the value to the same place in another struct.
func (s *Schema) Put(into any, key Key) error {
	to := reflect.ValueOf(into).Elem()
	for _, part := range key.Path {
		if to.Kind() == reflect.Slice {
			index, _ := strconv.Atoi(part) // Keys wrote it
			to = to.Index(index)
			continue
		}
		f, err := binder{s, to}.field(to, part)
		if err != nil {
			return err
		}
		to = f.value
	}
	return s.store(to, key)
}

func (s *Schema) store(to reflect.Value, key Key) error {
	if key.Omitted() {
		to.SetZero()
		return nil
	}
	if bad := (binder{s, to}).bind(to, key.Tag, decoded(key.Value)); bad != nil {
		return bad.Err
	}
	return nil
}

// decoded returns a value as the decoder would, had it read it from a file.
func decoded(value reflect.Value) any {
	if marshaler, ok := value.Interface().(encoding.TextMarshaler); ok {
		text, _ := marshaler.MarshalText() // an empty text is then refused as a file's would be
		return string(text)
	}
	switch {
	case value.Kind() == reflect.Pointer:
		return decoded(value.Elem())
	case value.CanInt():
		return value.Int()
	case value.Kind() == reflect.Slice:
		list := make([]any, value.Len())
		for i := range list {
			list[i] = decoded(value.Index(i))
		}
		return list
	}
	return value.Interface()
}
