//go:build !unix

package verilator

import (
	"errors"
	"os"
)

func shareMemory(int) ([]byte, *os.File, func(), error) {
	return nil, nil, nil, errors.New("running Verilator needs Linux, macOS or WSL")
}
