package scenario

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hwsim/hwmodel"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
)

// MaxBytes bounds a scenario file.
const MaxBytes = 1 << 20

// Load reads a scenario file, applies overrides of the form KEY=VALUE, and
// checks the result. An error names the file and line, or the override, at fault.
func Load(path string, overrides ...string) (*Scenario, error) {
	text, err := Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, overrides...)
}

// Read returns the text of a scenario file, for Parse.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.BadInput.Errorf("%w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return "", fault.BadInput.Errorf("%w", err)
	}
	return string(text), nil
}

// Parse is Load for text in memory. The name is for messages, and its folder is
// where the files that the text names are found.
func Parse(name, text string, overrides ...string) (*Scenario, error) {
	if strings.HasPrefix(text, "hwsim-vector") {
		return nil, fault.BadInput.Errorf("%s is a vector, not a scenario; check it with `hwsim verify --vectors`", name)
	}
	document, err := parseTOML(name, text)
	if err != nil {
		return nil, err
	}
	s := defaults()
	s.folder = filepath.Dir(name)
	bad := bindTable(reflect.ValueOf(s).Elem(), document)
	overridden := map[string]string{}
	for i := 0; bad == nil && i < len(overrides); i++ {
		path, err := s.override(overrides[i])
		if err != nil {
			return nil, fault.BadInput.Errorf("%s: --set %s: %w", name, overrides[i], err)
		}
		overridden[strings.Join(path, ".")] = overrides[i]
	}
	if bad == nil {
		bad = s.build()
	}
	if bad == nil {
		return s, nil
	}
	if override, ok := overridden[strings.Join(bad.path, ".")]; ok {
		return nil, fault.BadInput.Errorf("%s: --set %s: %w", name, override, bad.error)
	}
	return nil, fault.BadInput.Errorf("%s: %s: %w", Locate(name, text, bad.path...), s.spell(bad.path), bad.error)
}

// Decode fills a struct from the text of another kind of TOML file, with a scenario's
// checks and errors. Its fields are tagged as those of Scenario are, and may also
// be lists of texts, maps by text, or of type any. Those not given keep their values.
func Decode(name, text string, into any) error {
	document, err := parseTOML(name, text)
	if err != nil {
		return err
	} else if bad := bindTable(reflect.ValueOf(into).Elem(), document); bad != nil {
		return fault.BadInput.Errorf("%s: %s: %w", Locate(name, text, bad.path...), strings.Join(bad.path, "."), bad.error)
	}
	return nil
}

func parseTOML(name, text string) (document map[string]any, err error) {
	if len(text) > MaxBytes {
		return nil, fault.BadInput.Errorf("%s is past the limit of %d bytes", name, MaxBytes)
	}
	_, err = toml.Decode(text, &document)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fault.BadInput.Errorf("%s:%d: %s", name, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return nil, fault.BadInput.Errorf("%s: %w", name, err)
	}
	return document, nil
}

// Locate returns NAME:LINE for the line of a TOML text that sets a key, or just the name.
func Locate(name, text string, key ...string) string {
	if line := lineOf(text, key); line > 0 {
		return fmt.Sprint(name, ":", line)
	}
	return name
}

// Encode writes the scenario with every key given, so that later defaults cannot change it.
// It leaves out the untouched table of a mechanism that is not in use.
func (s *Scenario) Encode() (string, error) {
	written := *s
	if s.NIC.RDMA == fittedRDMA && s.NIC.Profile != "rdma" && s.Unit != "execution_unit" {
		written.NIC.RDMA = RDMA{}
	}
	if s.NIC.Justitia == paperJustitia && s.NIC.Isolation != "justitia" && s.Unit != "token_pacer" {
		written.NIC.Justitia = Justitia{}
	}
	if s.Network.Circuit == defaults().Network.Circuit && s.Network.Routing != hwmodel.CircuitRouting && s.Unit != "circuit_table" {
		written.Network.Circuit = Circuit{}
	}
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err := encoder.Encode(&written)
	return text.String(), err
}

// override applies KEY=VALUE, and returns the key's path.
func (s *Scenario) override(assignment string) (path []string, err error) {
	key, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return nil, errors.New("want KEY=VALUE")
	}
	target, tags, name := reflect.ValueOf(s).Elem(), reflect.StructTag(""), ""
	for parts := strings.Split(strings.TrimSpace(key), "."); len(parts) > 0; path = append(path, name) {
		switch _, isGroups := target.Interface().([]Traffic); {
		case isGroups:
			end := max(len(parts)-1, 1) // a group's name may hold dots
			i, err := s.group(strings.Join(parts[:end], "."))
			if err != nil {
				return nil, err
			}
			target, name, parts = target.Index(i), strconv.Itoa(i), parts[end:]
		case target.Kind() == reflect.Struct:
			if target, tags, name, err = field(target, parts[0]); err != nil {
				return nil, err
			}
			parts = parts[1:]
		default:
			return nil, fmt.Errorf("%s is not a table", s.spell(path))
		}
	}
	if bad := bind(target, tags, literal(strings.TrimSpace(text), target.Kind())); bad != nil {
		return nil, bad.error
	}
	return path, nil
}

// literal reads a value as typed on a command line, where text needs no quotes.
func literal(text string, kind reflect.Kind) any {
	var document struct{ Value any }
	if _, err := toml.Decode("value = "+strings.ToLower(text), &document); err == nil && kind != reflect.String {
		return document.Value
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && kind == reflect.Float64 {
		return number // such as .5, which TOML lacks
	}
	return strings.Trim(text, `"'`)
}

func (s *Scenario) group(name string) (index int, err error) {
	var names []string
	for _, g := range s.Traffic {
		names = append(names, g.Name)
	}
	if !slices.Contains(names, name) {
		if name, err = suggest.Find("traffic group", name, names); err != nil {
			return 0, fmt.Errorf("%w (write traffic.NAME.KEY)", err)
		}
	}
	return slices.Index(names, name), nil
}

// spell writes a key's path as --set takes it.
func (s *Scenario) spell(path []string) string {
	if len(path) > 1 && strings.EqualFold(path[0], "traffic") {
		if i, err := strconv.Atoi(path[1]); err == nil && i < len(s.Traffic) {
			path = slices.Concat([]string{"traffic", s.Traffic[i].Name}, path[2:])
		}
	}
	return strings.Join(path, ".")
}

// lineOf returns the line that sets a key, or 0. The decoder keeps no positions,
// so this searches for the shortest start of the file that holds the key.
func lineOf(text string, path []string) int {
	lines := strings.SplitAfter(text, "\n")
	const longestValue = 200 // lines; the search only needs to get close
	count := sort.Search(len(lines)+1, func(count int) bool {
		for end := count; end <= min(count+longestValue, len(lines)); end++ {
			var document map[string]any
			if _, err := toml.Decode(strings.Join(lines[:end], ""), &document); err == nil {
				return holds(document, path)
			}
		}
		return true
	})
	return count % (len(lines) + 1)
}

func holds(value any, path []string) bool {
	if len(path) == 0 {
		return true
	}
	table, _ := value.(map[string]any)
	for key, member := range table {
		if strings.EqualFold(key, path[0]) {
			return holds(member, path[1:])
		}
	}
	i, err := strconv.Atoi(path[0])
	tables := tablesOf(value)
	return err == nil && i < len(tables) && holds(tables[i], path[1:])
}
