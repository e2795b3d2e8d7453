package scenario

import (
	"reflect"
	"strings"
)

// Settable lists the keys that can be overridden, each with the words that it takes, if those are few.
func (s *Scenario) Settable() map[string][]string {
	keys := map[string][]string{}
	var add func(prefix string, table reflect.Type)
	add = func(prefix string, table reflect.Type) {
		for f := range table.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
			switch key := prefix + name; {
			case !f.IsExported():
			case f.Type == reflect.TypeFor[[]Traffic]():
				for _, group := range s.Traffic {
					add(key+"."+group.Name+".", f.Type.Elem())
				}
			case f.Type.Kind() == reflect.Struct:
				add(key+".", f.Type)
			case f.Type.Kind() == reflect.Bool:
				keys[key] = []string{"true", "false"}
			default:
				keys[key] = choices(f.Tag.Get("choices"))
			}
		}
	}
	add("", reflect.TypeFor[Scenario]())
	return keys
}
