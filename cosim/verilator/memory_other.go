//go:build unix && !linux

package verilator

import "os"

func memoryFile() (*os.File, error) {
	file, err := os.CreateTemp("", "hwsim-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
