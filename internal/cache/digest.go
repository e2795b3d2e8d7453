package cache

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
)

// Digest sums up the parts, and where each ends.
func Digest(parts ...string) string {
	hash := xxhash.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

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

// digestTree sums up a file or a folder: names below it, contents, and what can be run.
func digestTree(root string) (string, error) {
	var parts []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		content, err := DigestFile(path)
		parts = append(parts, path[len(root):], content, fmt.Sprint(info.Mode()&0o100))
		return err
	})
	return Digest(parts...), err
}
