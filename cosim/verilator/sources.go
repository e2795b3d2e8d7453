package verilator

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"

	"hwsim/fault"
	"hwsim/internal/cache"
)

// Sources is a copy of an RTL folder, taken once: what is hashed is what is built,
// whatever is edited meanwhile.
type Sources struct {
	Origin string // where it came from, for reports
	Digest string
	Files  cache.Files

	Preprocessed bool // a user's design: it includes nothing, though it may name the files that it was made from
}

// ReadSources copies the Verilog files of a folder and of those below it.
func ReadSources(origin string, folder fs.FS) (*Sources, error) {
	files, err := cache.ReadFiles(folder, func(name string) bool {
		return path.Base(name)[0] != '.' && slices.Contains([]string{".sv", ".svh", ".v", ".vh", ".vlt"}, path.Ext(name))
	})
	if err != nil {
		return nil, fault.BadInput.Errorf("RTL folder %s: %w", origin, err)
	} else if len(files) == 0 {
		return nil, fault.BadInput.Errorf("RTL folder %s holds no Verilog files", origin)
	}
	return &Sources{Origin: origin, Digest: files.Digest(), Files: files}, nil
}

// configuration lists Verilator's own configuration files, as a build sees them.
func (s *Sources) configuration() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if path.Ext(name) == ".vlt" {
			names = append(names, "rtl/"+name)
		}
	}
	return names
}

// String gives the origin and the start of the digest.
func (s *Sources) String() string { return fmt.Sprintf("%s (%.8s)", s.Origin, s.Digest) }

var revisionComment = regexp.MustCompile(`(?m)^// Revision: (\d{1,9})\s*$`)

// Revision returns the revision that a unit's file declares, or 0.
func (s *Sources) Revision(unit string) (revision int) {
	if m := revisionComment.FindSubmatch(s.Files[unit+".sv"]); m != nil {
		revision, _ = strconv.Atoi(string(m[1]))
	}
	return revision
}
