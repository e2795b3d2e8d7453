package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"hwsim/internal/batch"
)

// release is the version that ci/dist links in.
var release string

// version is the release, or else what Go knows of the commit.
func version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(release, info.Main.Version)
}

// exactVersion tells apart even builds that have one version.
func exactVersion() (string, error) {
	program, err := batch.Program()
	return fmt.Sprintf("%s, build %s", version(), program), err
}
