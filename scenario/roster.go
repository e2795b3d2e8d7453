package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// roster gives the names and numbers by which a user knows the nodes, or the switches. The model counts each from 0.
type roster struct {
	kind    string // "node" or "switch"
	count   int
	numbers []int          // rising; nil if the units have none of their own, and go by the model's
	names   []string       // nil in a built-in topology
	byKey   map[string]int // see keyOf
}

// unitName matches what a file may call a unit. A bound on its length here would slow every start of the program.
var unitName = regexp.MustCompile(`^\pL[\pL\pN _.:/-]*$`)

// keyOf is the same for all spellings of a unit's name, such as "n3" and "Host 03".
func keyOf(name string) string {
	if place, ok := parsePlace(name); ok {
		return place.String()
	}
	return strings.ToLower(name)
}

func newRoster(kind string, names []string, numbers []int) roster {
	r := roster{kind: kind, count: len(names), numbers: numbers, names: names, byKey: map[string]int{}}
	for index, name := range names {
		r.byKey[keyOf(name)] = index
	}
	return r
}

// newSwitchRoster keeps the switches' own numbers. Those that have none get the next ones, in the order given.
func newSwitchRoster(names []string) roster {
	byNumber := map[int]string{}
	var unnumbered []string
	next := 0
	for _, name := range names {
		if place, ok := parsePlace(name); ok {
			byNumber[place.Index] = name
			next = max(next, place.Index+1)
		} else {
			unnumbered = append(unnumbered, name)
		}
	}
	for i, name := range unnumbered {
		byNumber[next+i] = name
	}
	return numberedRoster("switch", byNumber)
}

// newNodeRoster numbers the nodes as their names end, if that number alone tells them apart.
// Otherwise, as with rack1-gpu3 and rack2-gpu4, they go in the order of their names.
func newNodeRoster(names []string) roster {
	byNumber := map[int]string{}
	firstStem := strings.TrimRight(names[0], digits)
	for _, name := range names {
		stem := strings.TrimRight(name, digits)
		number, err := strconv.Atoi(name[len(stem):])
		otherNumbers := strings.ContainsAny(stem+firstStem, digits) && !strings.EqualFold(stem, firstStem)
		if err != nil || number >= maxNodes || otherNumbers || byNumber[number] != "" {
			return newRoster("node", slices.SortedFunc(slices.Values(names), compareNames), nil)
		}
		byNumber[number] = name
	}
	return numberedRoster("node", byNumber)
}

func numberedRoster(kind string, byNumber map[int]string) roster {
	numbers := slices.Sorted(maps.Keys(byNumber))
	var names []string
	for _, number := range numbers {
		names = append(names, byNumber[number])
	}
	return newRoster(kind, names, numbers)
}

const digits = "0123456789"

// compareNames puts gpu2 before gpu10.
func compareNames(a, b string) int {
	restA, restB := strings.ToLower(a), strings.ToLower(b)
	for restA != "" && restB != "" {
		numberA := len(restA) - len(strings.TrimLeft(restA, digits))
		numberB := len(restB) - len(strings.TrimLeft(restB, digits))
		if numberA > 0 && numberB > 0 && numberA != numberB {
			return numberA - numberB
		}
		same := max(min(numberA, numberB), 1)
		if order := cmp.Compare(restA[:same], restB[:same]); order != 0 {
			return order
		}
		restA, restB = restA[same:], restB[same:]
	}
	return len(restA) - len(restB)
}

func (r *roster) number(index int) int {
	if r.numbers == nil {
		return index
	}
	return r.numbers[index]
}

// numbered is the reverse of number.
func (r *roster) numbered(number int) (index int, err error) {
	index, found := number, number < r.count
	if r.numbers != nil {
		index, found = slices.BinarySearch(r.numbers, number)
	}
	if !found {
		return 0, fmt.Errorf("there is no %s %d: the %ss are %s", r.kind, number, r.kind, r.numbering())
	}
	return index, nil
}

// named finds a unit by its name in the file, or by its kind and number, such as nic:3.
func (r *roster) named(name string) (index int, err error) {
	if index, ok := r.byKey[keyOf(name)]; ok {
		return index, nil
	}
	if place, ok := parsePlace(name); ok && place.IsNode == (r.kind == "node") {
		return r.numbered(place.Index)
	}
	return 0, fmt.Errorf("%.40q is no %s's name or number", name, r.kind)
}

// numbering says which numbers there are.
func (r *roster) numbering() string {
	if first, last := r.number(0), r.number(r.count-1); last-first < r.count {
		return fmt.Sprintf("%d to %d", first, last)
	}
	return few(Nodes(r.numbers).ranges())
}
