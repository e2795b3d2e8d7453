package batch

import (
	"fmt"
	"strings"
	"testing"
)

// An element is found in the queue whatever other jobs are there, and whatever its folder is called.
func FuzzQueue(f *testing.F) {
	f.Add("N/A\x1f7\x1fNone\x1f/home/a/other.sh", "/home/é $x|'y'", uint16(3))
	f.Add("0", "\n", uint16(3))
	f.Fuzz(func(t *testing.T, others, folder string, element uint16) {
		if strings.Contains(others+folder, arrayPrefix) || strings.Contains(folder, endRecord+"\n") {
			return
		}
		const listing = "%s\x1e\n%d\x1f42\x1fResources\x1f%s/slurm/hwsim-1/job.sh\x1e\n%[1]s"
		found := parseQueue(fmt.Sprintf(listing, others, element, folder))
		if got := found[place{"hwsim-1", int(element)}]; got != (queued{"42", "Resources"}) {
			t.Errorf("found %v", found)
		}
	})
}
