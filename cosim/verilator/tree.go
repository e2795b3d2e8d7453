package verilator

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// node is a part of an elaborated design. Early releases of Verilator write these as XML, and later ones as JSON.
type node struct {
	kind      string // as the JSON has it, in lower case
	name, id  string
	refers    string // the id of an instance's module, or of a variable's or an array's type
	direction string // input, output, inout, or ""
	bounds    *Range // of a vector or an array
	unpacked  bool   // it is known to be a struct that is no vector
	parameter bool   // it is a variable that an instance may set
	children  []*node
}

// all returns the node's children of a kind.
func (n *node) all(kind string) []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return child.kind != kind })
}

var directions = map[string]string{
	"in": "input", "input": "input", "out": "output", "output": "output", "inout": "inout",
}

// element is any of the XML's.
type element struct {
	XMLName   xml.Name
	Name      string    `xml:"name,attr"`
	ID        string    `xml:"id,attr"`
	Module    string    `xml:"defName,attr"`
	Type      string    `xml:"dtype_id,attr"`
	Subtype   string    `xml:"sub_dtype_id,attr"`
	Dir       string    `xml:"dir,attr"`
	Direction string    `xml:"direction,attr"`
	Left      *int      `xml:"left,attr"`
	Right     int       `xml:"right,attr"`
	Parameter bool      `xml:"param,attr"`
	Children  []element `xml:",any"`
}

// fileLists matches the part of the XML that names the sources, whose paths Verilator does not escape.
var fileLists = regexp.MustCompile(`(?s)<files>.*</module_files>`)

func parseXML(text []byte) (*node, error) {
	var root element
	err := xml.Unmarshal(fileLists.ReplaceAll(text, nil), &root)
	return root.node(), err
}

func (e *element) node() *node {
	n := &node{
		kind: e.XMLName.Local, name: e.Name, id: e.ID, refers: cmp.Or(e.Module, e.Subtype, e.Type),
		direction: directions[cmp.Or(e.Dir, e.Direction)], parameter: e.Parameter,
	}
	switch n.kind {
	case "module", "iface":
		n.id = e.Name
	case "instance":
		n.kind = "cell"
	}
	if e.Left != nil {
		n.bounds = &Range{*e.Left, e.Right}
	}
	for _, child := range e.Children {
		if child.XMLName.Local == "range" && len(child.Children) == 2 {
			n.bounds = &Range{constant(child.Children[0].Name), constant(child.Children[1].Name)}
		}
		n.children = append(n.children, child.node())
	}
	return n
}

var hexadecimal = regexp.MustCompile(`'s?h([[:xdigit:]]{1,8})$`)

// constant reads one such as 32'sh1f. Any other counts as 0.
func constant(text string) int {
	m := hexadecimal.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	value, _ := strconv.ParseUint(m[1], 16, 32) // the pattern lets no other through
	return int(int32(value))
}

func parseJSON(text []byte) (*node, error) {
	var root map[string]any
	err := json.Unmarshal(text, &root)
	return nodeOf(root), err
}

func nodeOf(object map[string]any) *node {
	text := func(key string) string {
		value, _ := object[key].(string)
		return strings.TrimPrefix(value, "UNLINKED")
	}
	n := &node{
		kind: strings.ToLower(text("type")), name: cmp.Or(text("keyword"), text("name")), id: text("addr"),
		refers:    cmp.Or(text("modp"), text("refDTypep"), text("dtypep")),
		direction: directions[strings.ToLower(text("direction"))], parameter: object["isGParam"] == true,
	}
	n.unpacked = n.kind == "structdtype" && object["packed"] != true
	var r Range
	if _, err := fmt.Sscanf(strings.Trim(text("range")+text("declRange"), "[]"), "%d:%d", &r.Left, &r.Right); err == nil {
		n.bounds = &r
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		children, _ := object[key].([]any)
		for _, child := range children {
			if child, ok := child.(map[string]any); ok {
				n.children = append(n.children, nodeOf(child))
			}
		}
	}
	return n
}
