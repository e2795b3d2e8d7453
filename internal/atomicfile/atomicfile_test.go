package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"hwsim/internal/must"
)

func TestAFileIsReplacedWholeAndStaysPrivate(t *testing.T) {
	path, planted := filepath.Join(t.TempDir(), "file"), errors.New("planted")
	must.Succeed(os.WriteFile(path, []byte("earlier"), 0o600))
	err := Write(path, func(w io.Writer) error {
		must.Get(io.WriteString(w, "half"))
		return planted
	})
	if text := must.Get(os.ReadFile(path)); !errors.Is(err, planted) || string(text) != "earlier" {
		t.Errorf("after %v it holds %q", err, text)
	}
	must.Succeed(WriteBytes(path, []byte("later")))
	text, mode := must.Get(os.ReadFile(path)), must.Get(os.Stat(path)).Mode()
	folder := must.Get(os.ReadDir(filepath.Dir(path)))
	if string(text) != "later" || mode != 0o600 || len(folder) != 1 {
		t.Errorf("it holds %q with mode %v, among %v", text, mode, folder)
	}
}

func TestFilesAreReplacedTogetherOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	files := func(text string) map[string][]byte {
		return map[string][]byte{"a": []byte(text), "b": []byte(text), "c": []byte(text)}
	}
	holds := func(want string) {
		t.Helper()
		for name := range files("") {
			if text, folder := must.Get(os.ReadFile(name)), must.Get(os.ReadDir(".")); string(text) != want || len(folder) != 3 {
				t.Errorf("%s holds %q among %v, want %q", name, text, folder, want)
			}
		}
	}
	must.Succeed(WriteAll(files("earlier")))
	impossible := files("lost")
	impossible["a/below"] = nil
	if WriteAll(impossible) == nil {
		t.Error("a file was written below a file")
	}
	holds("earlier")
	must.Succeed(WriteAll(files("later")))
	holds("later")
}
