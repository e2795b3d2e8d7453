package regress

import (
	"os"
	"path/filepath"
	"regexp"

	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/rtl"
)

// ShippedVectors returns the path of the shipped set: inside a checkout of hwsim
// its own folder, and elsewhere the built-in copy.
func ShippedVectors() string {
	if root, ok := checkout(); ok {
		return filepath.Join(root, "vectors")
	}
	return BuiltIn
}

// FindRTL reads the RTL in a folder. With none named, it reads the checkout's, or
// outside a checkout the built-in copy.
func FindRTL(folder string) (*verilator.Sources, error) {
	if root, ok := checkout(); ok && folder == "" {
		folder = filepath.Join(root, "rtl")
	}
	if folder == "" {
		return verilator.ReadSources("the built-in copy", rtl.Files)
	}
	if _, err := os.ReadDir(folder); err != nil {
		return nil, fault.BadInput.Errorf("RTL folder: %w", err)
	}
	return verilator.ReadSources(folder, os.DirFS(folder))
}

var moduleLine = regexp.MustCompile(`(?m)^module hwsim\s*$`)

// checkout returns the way from the working folder up to the root of a checkout.
func checkout() (root string, ok bool) {
	here, err := os.Getwd()
	if err != nil {
		return "", false
	}
	here, err = filepath.EvalSymlinks(here)
	if err != nil {
		return "", false
	}
	for root = "."; ; root = filepath.Join(root, "..") {
		module, _ := os.ReadFile(filepath.Join(here, "go.mod"))
		if moduleLine.Match(module) {
			return root, true
		}
		if here == filepath.Dir(here) {
			return "", false
		}
		here = filepath.Dir(here)
	}
}
