package cache

import (
	"fmt"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"
)

// DigestFile sums up the content of a file of any size.
func DigestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%016x", hash.Sum64()), err
}
