package cli

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/internal/must"
)

// outsider is a module of a user's, which can import only what is public.
type outsider struct {
	*testing.T
	folder   string
	packages map[string]string // those that a snippet may use without an import, by their names
}

func newOutsider(t *testing.T) outsider {
	o := outsider{t, t.TempDir(), map[string]string{}}
	root := must.Get(filepath.Abs(checkoutRoot))
	o.mustRun("go", "mod", "init", "outsider")
	o.mustRun("go", "work", "init", ".", root)
	const standard = "context errors fmt io log math math/bits os slices strings testing time "
	for importPath := range strings.FieldsSeq(standard + o.mustRun("go", "list", root+"/...")) {
		if !strings.Contains(importPath, "/internal/") {
			o.packages[path.Base(importPath)] = importPath
		}
	}
	return o
}

func (o outsider) write(name, text string) {
	name = filepath.Join(o.folder, name)
	must.Succeed(os.MkdirAll(filepath.Dir(name), 0o777))
	must.Succeed(os.WriteFile(name, []byte(text), 0o666))
}

// run returns a command's standard output, or an error with its messages.
func (o outsider) run(program string, arguments ...string) (string, error) {
	var messages strings.Builder
	command := exec.CommandContext(o.Context(), program, arguments...)
	command.Dir, command.Stderr = o.folder, &messages
	command.Env = append(command.Environ(), "GOFLAGS=")
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s%s", err, output, &messages)
	}
	return string(output), nil
}

func (o outsider) mustRun(program string, arguments ...string) string {
	o.Helper()
	output, err := o.run(program, arguments...)
	if err != nil {
		o.Fatal(err)
	}
	return output
}

// compile builds a snippet as a package of its own.
func (o outsider) compile(name, snippet string) error {
	o.write(name+"/snippet.go", o.fileOf(snippet))
	if strings.Contains(snippet, "newSerena") {
		o.write(name+"/serena.go", readFile(o.T, "examples/serena/serena.go"))
	}
	_, err := o.run("go", "build", "-o", name+"/built", "./"+name)
	return err
}

// fileOf completes declarations or statements to a file.
func (o outsider) fileOf(snippet string) string {
	if _, err := parseGo(snippet); err == nil {
		return snippet
	}
	const clause = "package snippet\n"
	file, err := parseGo(clause + snippet)
	if err != nil {
		snippet = functionOf(snippet)
		file, _ = parseGo(clause + snippet) // the compiler reports any error
	}
	imports := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil { // it is not declared here
				imports[o.packages[name.Name]] = true
			}
		}
		return true
	})
	delete(imports, "")
	head := clause
	for importPath := range imports {
		head += fmt.Sprintf("import %q\n", importPath)
	}
	return head + snippet
}

// functionOf wraps statements, and uses each variable that they declare.
func functionOf(statements string) string {
	file, err := parseGo("package p\nfunc _() {\n" + statements + "}")
	if err == nil {
		for _, statement := range file.Decls[0].(*ast.FuncDecl).Body.List {
			statements += usesOf(statement)
		}
	}
	return "func _(ctx context.Context, s *scenario.Scenario) {{\n" + statements + "}}\n"
}

func usesOf(statement ast.Stmt) (uses string) {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || assignment.Tok != token.DEFINE {
		return ""
	}
	for _, variable := range assignment.Lhs {
		if name := variable.(*ast.Ident).Name; name != "_" {
			uses += "_ = " + name + "\n"
		}
	}
	return uses
}

func parseGo(text string) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", text, 0)
}

func TestDocsGoCompiles(t *testing.T) {
	t.Parallel()
	o, count := newOutsider(t), 0
	for path, p := range readManual(t) {
		for _, snippet := range p.blocksIn("go") {
			count++
			if err := o.compile(fmt.Sprint("snippet", count), snippet); err != nil {
				t.Errorf("%s: %v\nin:\n%s", path, err, snippet)
			}
		}
	}
	if count == 0 {
		t.Error("the docs have no Go")
	}
	err := o.compile("planted", "s, err := scenario.Lode(`a.toml`)\n")
	if err == nil || !strings.Contains(err.Error(), "undefined: scenario.Lode") {
		t.Errorf("a wrong name gives %v", err)
	}
}

// The program is the one of docs/library.md.
func TestTenLinesMakeAWholeHwsim(t *testing.T) {
	t.Parallel()
	o, snippets := newOutsider(t), readManual(t)["docs/library.md"].blocksIn("go")
	main := snippets[len(snippets)-1]
	if lines := strings.Count(main, "\n"); lines > 10 {
		t.Errorf("main has %d lines", lines)
	}
	if err := o.compile("mine", main); err != nil {
		t.Fatal(err)
	}
	o.write("diagonal.toml", "warmup = 5000\ncycles = 5000\ntraffic = {pattern = 'diagonal', load = 1.0}\n")
	output := o.mustRun("mine/built", "sweep", "diagonal.toml", "--vary", "switch.arbiter=islip,serena", "--json")
	var sweep struct {
		Points []struct {
			Figures map[string]struct{ Mean float64 }
		}
	}
	if err := json.Unmarshal([]byte(output), &sweep); err != nil || len(sweep.Points) != 2 {
		t.Fatalf("%v in:\n%s", err, output)
	}
	islip, serena := sweep.Points[0].Figures["accepted"].Mean, sweep.Points[1].Figures["accepted"].Mean
	if islip > 0.9 || serena < 0.95 {
		t.Errorf("iSLIP carries %.3f, and SERENA %.3f", islip, serena)
	}
	if _, err := os.Stat(filepath.Join(o.folder, defaultOut, "report.html")); err != nil {
		t.Error(err)
	}
}
