package netfile

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"hwsim/internal/table"
)

// maxAttributes bounds those that a link has, defaults included.
const maxAttributes = 64

// The attributes that say what a vertex is, and what they may say.
var (
	kindAttributes = []string{"type", "kind", "role", "function"}
	kindWords      = map[string]Kind{
		"host": Node, "node": Node, "server": Node, "gpu": Node, "nic": Node, "hca": Node, "endpoint": Node,
		"switch": Switch, "router": Switch, "leaf": Switch, "tor": Switch, "spine": Switch, "core": Switch,
	}
)

// drawing is a graph in DOT while its statements are read.
type drawing struct {
	File
	source *dotSource
	kinds  map[string]Kind // of all vertices so far
	ports  [][2]string     // by link, those that its ends name
}

// defaults are the attributes that a graph or subgraph gives its later vertices and edges.
type defaults struct {
	kind Kind
	edge []table.Cell
}

func readDOT(path string) (*File, error) {
	source, err := readDOTSource(path)
	if err != nil {
		return nil, err
	}
	parsed, err := dot.ParseString(source.text)
	if err != nil {
		return nil, explainSyntax(path, err)
	}
	if len(parsed.Graphs) != 1 {
		return nil, fmt.Errorf("%s has %d graphs; want one", path, len(parsed.Graphs))
	}
	graph := parsed.Graphs[0]
	d := &drawing{source: source, kinds: map[string]Kind{}}
	source.pass("{")
	if _, err := d.read(graph.Stmts, defaults{}); err != nil {
		return nil, blame(path, source.line, "%v", err)
	}
	d.identifyEnds()
	d.dropLoops()
	if graph.Strict {
		d.dropRepeats(graph.Directed)
	}
	if graph.Directed {
		err = d.pairOpposites(path)
	}
	return &d.File, err
}

// explainSyntax puts the file's name before the parser's error, which begins with its line if it knows one.
func explainSyntax(path string, err error) error {
	line, rest, _ := strings.Cut(err.Error(), ":")
	if _, cause, ok := strings.Cut(rest, " error: "); ok && IsNumber(line) {
		return fmt.Errorf("%s:%s: this is not DOT: %.200s", path, line, cause)
	}
	return fmt.Errorf("%s: %.200s", path, err.Error())
}

// read adds the links of some statements, and returns the vertices that they name.
func (d *drawing) read(statements []ast.Stmt, given defaults) (vertices []*ast.Node, err error) {
	for _, statement := range statements {
		var named []*ast.Node
		switch s := statement.(type) {
		case *ast.NodeStmt:
			named, err = d.vertices(s.Node, given)
			name := unquote(s.Node.ID)
			d.kinds[name] = kindIn(d.attributes(s.Attrs), d.kinds[name])
		case *ast.EdgeStmt:
			named, err = d.readEdges(s, given)
		case *ast.Subgraph:
			named, err = d.vertices(s, given)
		case *ast.Attr:
			d.attributes([]*ast.Attr{s})
		case *ast.AttrStmt:
			given = given.with(s.Kind, d.attributes(s.Attrs))
		}
		if err != nil {
			return nil, err
		}
		vertices = append(vertices, named...)
	}
	return vertices, nil
}

func (given defaults) with(kind ast.Kind, attributes []table.Cell) defaults {
	switch kind {
	case ast.NodeKind:
		given.kind = kindIn(attributes, given.kind)
	case ast.EdgeKind:
		given.edge = override(given.edge, attributes)
	}
	return given
}

// override returns the attributes of both lists, of which the later counts.
func override(earlier, later []table.Cell) []table.Cell {
	if later == nil {
		return earlier
	}
	values := slices.Clone(earlier)
	for _, c := range later {
		values = slices.DeleteFunc(values, func(old table.Cell) bool { return old.Column == c.Column })
		values = append(values[:min(len(values), maxAttributes)], c)
	}
	return values
}

func kindIn(attributes []table.Cell, otherwise Kind) Kind {
	for _, c := range attributes {
		if kind := kindWords[strings.ToLower(c.Text)]; kind != Unknown && slices.Contains(kindAttributes, c.Column) {
			return kind
		}
	}
	return otherwise
}

func (d *drawing) attributes(list []*ast.Attr) (cells []table.Cell) {
	for _, a := range list {
		d.source.pass(a.Key)
		d.source.pass(a.Val)
		cells = append(cells, property(unquote(a.Key), unquote(a.Val)))
	}
	return cells
}

// vertices returns one, or each of a subgraph once.
func (d *drawing) vertices(v ast.Vertex, given defaults) ([]*ast.Node, error) {
	if node, ok := v.(*ast.Node); ok {
		d.source.pass(node.ID)
		if _, known := d.kinds[unquote(node.ID)]; !known {
			d.kinds[unquote(node.ID)] = given.kind
		}
		return []*ast.Node{node}, nil
	}
	d.source.pass("{")
	named, err := d.read(v.(*ast.Subgraph).Stmts, given)
	seen := map[string]bool{}
	return slices.DeleteFunc(named, func(node *ast.Node) bool {
		again := seen[unquote(node.ID)]
		seen[unquote(node.ID)] = true
		return again
	}), err
}

// readEdges joins each vertex of a chain's step to each of the next.
func (d *drawing) readEdges(s *ast.EdgeStmt, given defaults) (named []*ast.Node, err error) {
	from, err := d.vertices(s.From, given)
	named = slices.Clone(from)
	var added []int // places in Links, among which a subgraph's own may lie
	for step := s.To; step != nil && err == nil; step = step.To {
		var to []*ast.Node
		to, err = d.vertices(step.Vertex, given)
		if len(d.Links)+len(from)*len(to) > MaxLinks {
			return nil, errTooManyLinks
		}
		for _, a := range from {
			for _, b := range to {
				added = append(added, len(d.Links))
				d.join(a, b)
			}
		}
		named = append(named, to...)
		from = to
	}
	properties := override(given.edge, d.attributes(s.Attrs))
	for _, link := range added {
		d.Links[link].Properties = properties
	}
	return named, err
}

func (d *drawing) join(a, b *ast.Node) {
	link := Link{From: End{Name: unquote(a.ID)}, To: End{Name: unquote(b.ID)}, Line: d.source.line}
	d.Links = append(d.Links, link)
	d.ports = append(d.ports, [2]string{portOf(a), portOf(b)})
}

func portOf(node *ast.Node) string {
	if node.Port == nil {
		return ""
	}
	return unquote(node.Port.ID)
}

// identifyEnds gives them their kinds. Of a node that has links at several ports, each port is a node.
func (d *drawing) identifyEnds() {
	ports := map[string]map[string]bool{}
	d.eachEnd(func(end *End, port string) {
		end.Kind = d.kinds[end.Name]
		if ports[end.Name] == nil {
			ports[end.Name] = map[string]bool{}
		}
		ports[end.Name][port] = true
	})
	d.eachEnd(func(end *End, port string) {
		isNode := end.Kind == Node || end.Kind == Unknown && NodeName.MatchString(end.Name)
		if isNode && len(ports[end.Name]) > 1 && port != "" {
			*end = End{end.Name + "/" + port, Node}
		}
	})
}

func (d *drawing) eachEnd(visit func(end *End, port string)) {
	for i := range d.Links {
		visit(&d.Links[i].From, d.ports[i][0])
		visit(&d.Links[i].To, d.ports[i][1])
	}
}

// dropRepeats leaves one edge between two vertices, as a strict graph has, with the attributes of all.
func (d *drawing) dropRepeats(directed bool) {
	var kept []Link
	places := map[[2]End]int{}
	for _, l := range d.Links {
		if place, ok := places[[2]End{l.From, l.To}]; ok {
			kept[place].Properties = override(kept[place].Properties, l.Properties)
			continue
		}
		places[[2]End{l.From, l.To}] = len(kept)
		if !directed {
			places[[2]End{l.To, l.From}] = len(kept)
		}
		kept = append(kept, l)
	}
	d.Links = kept
}

func unquote(id string) string {
	if len(id) >= 2 && id[0] == '"' {
		return id[1 : len(id)-1]
	}
	return id
}
