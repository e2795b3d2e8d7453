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
	err := Write(path, func(w io.Writer) error { must.Get(io.WriteString(w, "half")); return planted })
	if text := must.Get(os.ReadFile(path)); !errors.Is(err, planted) || string(text) != "earlier" {
		t.Errorf("after %v it holds %q", err, text)
	}
	must.Succeed(WriteBytes(path, []byte("later")))
	text, mode, folder := must.Get(os.ReadFile(path)), must.Get(os.Stat(path)).Mode(), must.Get(os.ReadDir(filepath.Dir(path)))
	if string(text) != "later" || mode != 0o600 || len(folder) != 1 {
		t.Errorf("it holds %q with mode %v, among %v", text, mode, folder)
	}
}
