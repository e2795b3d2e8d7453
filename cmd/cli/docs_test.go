package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// page is what the tests check of a Markdown file.
type page struct {
	anchors, links []string
	spans          []string // of code within the text
	blocks         []block
}

type block struct{ language, text string }

func (p *page) blocksIn(language string) (texts []string) {
	for _, b := range p.blocks {
		if b.language == language {
			texts = append(texts, b.text)
		}
	}
	return texts
}

// readManual returns the README and the docs, by their paths in the checkout.
func readManual(t *testing.T) map[string]*page {
	manual := map[string]*page{}
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	for _, path := range slices.Concat([]string{"README.md"}, filesIn(t, "docs")) {
		if filepath.Ext(path) != ".md" {
			continue
		}
		source, p := []byte(readFile(t, path)), &page{}
		manual[path] = p
		document := markdown.Parser().Parse(text.NewReader(source))
		_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				p.note(node, source)
			}
			return ast.WalkContinue, nil
		})
	}
	return manual
}

func (p *page) note(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Heading:
		id, _ := node.AttributeString("id")
		p.anchors = append(p.anchors, string(id.([]byte)))
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Image:
		p.links = append(p.links, string(node.Destination))
	case *ast.CodeSpan:
		p.spans = append(p.spans, string(node.FirstChild().(*ast.Text).Value(source)))
	case *ast.FencedCodeBlock:
		p.blocks = append(p.blocks, block{string(node.Language(source)), string(node.Lines().Value(source))})
	}
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(checkoutRoot + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// filesIn lists the files in and below a folder of the checkout.
func filesIn(t *testing.T, folder string) (paths []string) {
	err := fs.WalkDir(os.DirFS(checkoutRoot), folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == defaultOut {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestDocsLinks(t *testing.T) {
	manual, linked := readManual(t), map[string]bool{}
	for path, p := range manual {
		for _, link := range p.links {
			file, anchor, _ := strings.Cut(link, "#")
			to := path
			if strings.Contains(link, "://") {
				continue
			}
			if file != "" {
				to = filepath.Join(filepath.Dir(path), file)
				linked[to] = true
			}
			_, err := os.Stat(checkoutRoot + to)
			anchored := anchor == "" || manual[to] != nil && slices.Contains(manual[to].anchors, anchor)
			if err != nil || !anchored {
				t.Errorf("%s: the link %s leads nowhere", path, link)
			}
		}
	}
	for _, path := range filesIn(t, "docs") {
		if !linked[path] {
			t.Errorf("nothing links to %s", path)
		}
	}
}

var sourcePath = regexp.MustCompile(
	`^(boards|ci|cmd|cosim|examples|experiment|firmware|hwmodel|internal|rtl|scenario|vectors|verify)/[a-z0-9_./-]*$`)

func TestDocsNameRealFilesAndFlags(t *testing.T) {
	for path, p := range readManual(t) {
		for _, span := range p.spans {
			if _, err := os.Stat(checkoutRoot + span); err != nil && sourcePath.MatchString(span) {
				t.Errorf("%s: there is no %s", path, span)
			}
			words := strings.Fields(strings.TrimPrefix(span, "hwsim "))
			command, _, err := rootCommand(&common{}).Find(words)
			if err != nil && strings.HasPrefix(span, "hwsim ") {
				t.Errorf("%s: `%s`: %v", path, span, err)
			} else if err != nil || !command.HasParent() {
				continue
			}
			for _, word := range words {
				flag, isFlag := strings.CutPrefix(word, "--")
				flag, _, _ = strings.Cut(flag, "=")
				if isFlag && flag != "help" && command.Flag(flag) == nil {
					t.Errorf("%s: `%s` has no flag %s", path, command.CommandPath(), word)
				}
			}
		}
	}
}
