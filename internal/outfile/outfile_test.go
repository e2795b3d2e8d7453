package outfile

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"hwsim/fault"
	"hwsim/internal/must"
)

func text(content string) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := io.WriteString(to, content)
		return err
	}
}

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	t.Chdir(t.TempDir())
	samples := map[string]Kind{
		"hwsim-vector 1\n":                                           Vector,
		"\ufeff# mine\r\n\r\nhwsim-vector 1\r\n":                     Vector,
		"<?xml version=\"1.0\"?>\n<!-- a > b -->\n<testsuites>":      JUnit,
		"traffic,cycle,source,destination,flits,delivered,latency\n": Messages,
		"from,port,to,latency,flits,busy\n":                          Links,
		"cycle,source,destination,flits\n":                           {},
		"from,to,latency\n":                                          {},
		"<?xml version=\"1.0\"?>\n<project><testsuite>":              {},
		"module mine; // hwsim-vector 1\n":                           {},
	}
	for content, own := range samples {
		for _, path := range []string{"earlier", "earlier.gz"} {
			must.Succeed(File{Path: path}.Write(text(content)))
			for _, kind := range []Kind{Vector, JUnit, Messages, Links} {
				err := Check(nil, File{"-o", path, kind})
				if (err == nil) != (kind == own) {
					t.Errorf("a %s over %s with %q: %v", kind.name, path, content, err)
				}
			}
		}
	}
}

func TestWhichPathsAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	must.Succeed(os.WriteFile("trace.csv", []byte("traffic,cycle,source,destination,flits,delivered,"), 0o666))
	must.Succeed(os.WriteFile("empty.csv", nil, 0o666))
	must.Succeed(os.Symlink("trace.csv", "alias.csv"))
	must.Succeed(os.Symlink(".", "here"))
	for path, problem := range map[string]string{
		"":                   "",
		"new/links.csv":      "",
		"empty.csv":          "",
		os.DevNull:           "",
		"trace.csv":          "that this command reads",
		"alias.csv":          "that this command reads",
		"out/links.csv":      "another output",
		"here/out/links.csv": "another output",
		"here":               "is a folder",
		"new/":               "is a folder",
		"new.toml":           "its name has .toml",
		"new.HWV.gz":         "its name has .hwv",
	} {
		links := File{"--links", "out/links.csv", Links}
		err := Check([]string{"", "trace.csv"}, links, File{"--messages", path, Messages})
		if problem == "" && err != nil {
			t.Errorf("%q is refused: %v", path, err)
		}
		if problem != "" && (fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), problem)) {
			t.Errorf("%q gives %v, want %q", path, err, problem)
		}
	}
}

func TestAGzFileIsCompressedAndWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	file, planted := File{Path: "log.csv.GZ"}, errors.New("planted")
	must.Succeed(file.Write(text("earlier")))
	if err := file.Write(func(io.Writer) error { return planted }); !errors.Is(err, planted) {
		t.Errorf("got %v", err)
	}
	compressed := must.Get(os.Open(file.Path))
	defer compressed.Close()
	content := must.Get(io.ReadAll(must.Get(gzip.NewReader(compressed))))
	if string(content) != "earlier" {
		t.Errorf("it holds %q", content)
	}
}
