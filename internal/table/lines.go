package table

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Lines reads a file that is no table, within the same limits. It calls visit for each line that is not empty,
// without the spaces around it, until that returns io.EOF. Any other error gets the file's name and the line's number.
func Lines(path string, visit func(number int, line string) error) error {
	text, err := open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	for number := 1; ; number++ {
		line, err := text.line()
		line = strings.TrimSpace(line)
		if line != "" && err == nil {
			err = visit(number, line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
}
