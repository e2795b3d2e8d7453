package dut

import (
	"regexp"
	"slices"
	"strings"
)

// The ports that are looked for first when the design file names none.
var (
	usualClocks = strings.Fields("clk clk_i i_clk clock aclk ap_clk")
	usualResets = strings.Fields(`rst rst_i i_rst reset reset_i i_reset areset
		!rst_n !rst_ni !rstn !reset_n !resetn !aresetn !ap_rst_n`)
)

// These match names such as Clk, S_AXI_ACLK, HRESETn and sysRstN, once they are in lower case with underscores.
// A group that matches says that the port is active low.
var (
	likeClock = regexp.MustCompile(`(?:clk|clock)(?:_?in?)?$`)
	likeReset = regexp.MustCompile(`(?:^|[_.])(n_?)?(?:[ahips]|sys)?(?:rst|reset)(_?[nbl])?(?:_?in?)?$`)
	camelHump = regexp.MustCompile(`([a-z\d])([A-Z])`)
)

// firstOf returns the names that were given, or else the first usual one that the design has.
func (w *wrapper) firstOf(given, usual []string) []string {
	i := slices.IndexFunc(usual, func(name string) bool { return w.port(strings.TrimPrefix(name, "!")) != nil })
	if len(given) == 0 && i >= 0 {
		return usual[i : i+1]
	}
	return given
}

// basicPorts returns those of the clock or the reset. If none is given and none has a usual name,
// they are all the inputs whose names are like one, and that the design file puts to no other use.
// Those of interfaces are taken beside a usual one too.
func (w *wrapper) basicPorts(given, usual []string, like *regexp.Regexp) (names []string) {
	if len(given) > 0 {
		return given
	}
	names = slices.Clone(w.firstOf(nil, usual))
	hasUsual := len(names) > 0
	for _, p := range w.ports {
		if hasUsual && !strings.Contains(p.Name, ".") {
			continue
		}
		m := like.FindStringSubmatch(snakeCase(p.Name))
		if m == nil || p.Direction != "input" || slices.Contains(w.namedPorts(), p.Name) {
			continue
		}
		if strings.Join(m[1:], "") == "" {
			names = append(names, p.Name)
		} else {
			names = append(names, "!"+p.Name)
		}
	}
	return names
}
