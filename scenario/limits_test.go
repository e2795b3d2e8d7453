package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/internal/inputtest"
)

// Work that grew with the size that was asked for would take far more memory, or hours.
func TestPastALimitIsRefusedAtOnce(t *testing.T) {
	const header, megabyte = "cycle,source,destination,flits\n", 1 << 20
	trace := func(name string) string { return "traffic = {pattern = 'trace', file = '" + name + "'}" }
	rows := compressed(strings.Repeat("0,0,1,1                        \n", megabyte/32))
	folder := t.TempDir()
	for name, data := range map[string]string{
		"wide.csv":     header + "0,0,1,1" + strings.Repeat(" ", 2*megabyte),
		"quote.csv.gz": compressed(header+`"`) + strings.Repeat(rows, 100),
		"long.csv.gz":  compressed(header) + strings.Repeat(compressed(strings.Repeat("0,0,1,1\n", 100_000)), 200),
		"bomb.csv.gz":  strings.Repeat(compressed(strings.Repeat(" ", megabyte)), 1025),
		"huge.csv":     header,
		"links.csv":    "from,to\n" + strings.Repeat("s0,s1\n", maxLinks+1),
	} {
		inputtest.Write(t, filepath.Join(folder, name), data)
	}
	if err := os.Truncate(filepath.Join(folder, "huge.csv"), 1<<30+1); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, want string }{
		{"switch.ports = 65", "want 2 to 64"},
		{"cycles = 1e13", "want 1 to 1000000000000"},
		{"cycles = 1e12\nwindow = 1", "limit of 1000000 points"},
		{"traffic.sources = '0-65536'", "limit of 65536 nodes"},
		{"network = {topology = 'fattree', k = 32, levels = 16}", "limit of 65536"},
		{"network = {topology = 'flatfly', k = 2, dims = 14, p = 1}", "limit of 8192"},
		{"network = {topology = 'fattree', k = 8, levels = 3}\ntraffic.outstanding = 1e6", "limit of 100000000"},
		{"network = {topology = 'fattree', k = 16, levels = 4}\ntraffic = {pattern = 'all-to-all', flows = 64}",
			"limit of 2097152"},
		{"network = {topology = 'file', file = 'links.csv'}", "limit of 262144 links"},
		{strings.Repeat("[[traffic]]\n", maxGroups+1), "limit of 256"},
		{strings.Repeat("#", megabyte+1), "limit of 1048576 bytes"},
		{strings.Repeat("a.", 100_000) + "a = 1", "limit of 200 bytes"},
		{"['" + strings.Repeat("a", 100_000) + "']", "limit of 200 bytes"},
		{"a = " + strings.Repeat("{a = ", 10_000), "limit of 8 within"},
		{strings.Repeat("[[a]]\n", 20_001), "limit of 20000 keys"},
		{trace("wide.csv"), "wide.csv:2: the row is past the limit of 1048576 bytes"},
		{trace("quote.csv.gz"), "quote.csv.gz:2: the row is past the limit of 1048576 bytes"},
		{trace("long.csv.gz"), "limit of 20000000 lines"},
		{trace("bomb.csv.gz"), "limit of 1073741824 bytes"},
		{trace("huge.csv"), "limit of 1073741824 bytes"},
		{trace("."), "not a plain file"},
	} {
		inputtest.Within(t, 128, func() {
			_, err := Parse(filepath.Join(folder, "s.toml"), c.text)
			if !inputtest.Refused(t, err) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%.80q:\n got %v\nwant %s", c.text, err, c.want)
			}
		})
	}
	inputtest.Within(t, 128, func() {
		for _, axes := range [][]string{{"a=1:1e18:1"}, {"a=1:1000:1", "b=0:100:1"}} {
			if _, err := Vary(axes); !inputtest.Refused(t, err) || !strings.Contains(err.Error(), "limit of 100000") {
				t.Errorf("%s: %v", axes, err)
			}
		}
	})
}
