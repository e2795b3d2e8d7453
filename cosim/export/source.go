package export

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/internal/outfile"
	"hwsim/internal/textfile"
	"hwsim/scenario"
)

// Source is a vector, or a scenario's.
type Source struct {
	Name string // a plain word, which begins the names of files, modules and functions
	vector.Header

	path   string
	text   func() (io.ReadCloser, error) // of the vector, from its start
	cycles int64                         // known once they have been read
}

// Open reads a scenario, or if the path ends in .hwv the header of a vector, which openVector must open.
func Open(
	ctx context.Context, path string, overrides []string, openVector func(path string) (fs.File, error),
) (*Source, error) {
	s := newSource(path)
	if !strings.EqualFold(filepath.Ext(textfile.PlainName(path)), ".hwv") {
		return s, s.generate(ctx, overrides)
	} else if len(overrides) > 0 {
		return nil, fault.BadInput.Errorf("--set changes a scenario, and %s is a vector", path)
	}
	s.text = func() (io.ReadCloser, error) { return openVector(path) }
	return s, s.read(func(reader *vector.Reader) error {
		s.Header = reader.Header
		return nil
	})
}

// newSource returns one that is named after a file.
func newSource(path string) *Source {
	name := filepath.Base(textfile.PlainName(path))
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	s := &Source{Name: strings.Trim(notInWord.ReplaceAllString(stem, "_"), "_"), path: path}
	if !word.MatchString(s.Name) {
		s.Name = "test_" + s.Name
	}
	return s
}

var (
	word      = regexp.MustCompile(`^[A-Za-z]\w*$`)
	notInWord = regexp.MustCompile(`\W+`)
)

func (s *Source) generate(ctx context.Context, overrides []string) error {
	loaded, err := scenario.LoadContext(ctx, s.path, overrides...)
	if err != nil {
		return err
	}
	instance, err := unit.For(loaded)
	if err != nil {
		return err
	}
	s.text = func() (io.ReadCloser, error) {
		from, to := io.Pipe()
		go func() {
			_, err := cosim.Generate(ctx, loaded, to, nil)
			to.CloseWithError(err)
		}()
		return from, nil
	}
	s.Spec, s.Seed = instance.Spec, loaded.Seed
	s.Scenario, err = loaded.Encode()
	return err
}

func (s *Source) read(use func(*vector.Reader) error) error {
	text, err := s.text()
	if err != nil {
		return err
	}
	defer text.Close()
	reader, err := vector.NewReader(s.path, text)
	if err != nil {
		return err
	}
	return use(reader)
}

// Write puts the formats' files in a folder once all are whole, and returns their paths.
func (s *Source) Write(ctx context.Context, folder string, formats ...Format) (paths []string, err error) {
	if !word.MatchString(s.Name) {
		return nil, fault.BadInput.Errorf("the name %q cannot stand in Verilog and C: want letters, digits and _", s.Name)
	} else if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return nil, fault.BadInput.Errorf("%s is a file; want a folder for what is exported", folder)
	}
	var files []File
	for _, format := range formats {
		more, err := format(s)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	if err := s.checkOutputs(folder, files); err != nil {
		return nil, err
	}
	drafts, failures := s.follow(ctx, folder, files)
	defer atomicfile.Discard(drafts...)
	for i, file := range files {
		path, err := filepath.Join(folder, file.name), failures[i]
		if file.write != nil {
			drafts[i], err = atomicfile.Prepare(path, file.write)
		}
		if err != nil {
			return nil, fmt.Errorf("%s was not written: %w", path, err)
		}
		paths = append(paths, path)
	}
	return paths, atomicfile.Commit(drafts...)
}

// checkOutputs makes sure that the files replace none in a folder but those of an earlier export.
func (s *Source) checkOutputs(folder string, files []File) error {
	var outputs []outfile.File
	for _, file := range files {
		kind := outfile.NewKind("export of this unit", file.start)
		outputs = append(outputs, outfile.File{Flag: "export to", Path: filepath.Join(folder, file.name), Kind: kind})
	}
	return outfile.Check([]string{s.path}, outputs...)
}
