package figure

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"html/template"
	"io"
	"path/filepath"
	"runtime"

	"hwsim/internal/atomicfile"
	"hwsim/internal/parallel"
)

// PageName is the file that a Page writes.
const PageName = "report.html"

// Page is a report that needs no other file, no network and no script. All its strings are plain text.
type Page struct {
	Title, Text string
	Sections    []Section
	Files       []string // others in its folder that belong to it
}

// Section shows those of its parts that it has, in this order.
type Section struct {
	Title, Text string
	Panels      []Panel
	Table       [][]string // the first row is the header
	Code        string
}

// Panel is a figure on a page.
type Panel struct {
	File    string // such as "latency.svg"
	Caption string
	Figure  Figure
}

//go:embed page.html
var pageTemplate string

// Panels returns those of all sections.
func (p Page) Panels() (panels []Panel) {
	for _, section := range p.Sections {
		panels = append(panels, section.Panels...)
	}
	return panels
}

// Write puts the page in a folder, with each figure beside it as a file too.
func (p Page) Write(folder string) error {
	drawPanel := func(_ context.Context, panel Panel) (template.HTML, error) {
		svg := panel.Figure.SVG()
		return template.HTML(svg), atomicfile.Write(filepath.Join(folder, panel.File), func(w io.Writer) error {
			_, err := w.Write(svg)
			return err
		})
	}
	drawings, err := parallel.Map(context.Background(), runtime.GOMAXPROCS(0), p.Panels(), drawPanel)
	if err != nil {
		return err
	}
	page := template.Must(template.New("").Funcs(template.FuncMap{"nextDrawing": func() (svg template.HTML) {
		svg, drawings = drawings[0], drawings[1:]
		return svg
	}}).Parse(pageTemplate))
	return atomicfile.Write(filepath.Join(folder, PageName), func(w io.Writer) error {
		buffer := bufio.NewWriter(w)
		return errors.Join(page.Execute(buffer, p), buffer.Flush())
	})
}
