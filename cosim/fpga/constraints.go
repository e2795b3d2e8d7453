package fpga

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hwsim/fault"
)

// ports lists those of the top level. A single LED is not a vector, since the tools would not agree on its name.
func (b *Board) ports() []string {
	names := []string{"clk", "rx", "tx"}
	if b.Button != "none" {
		names = append(names, "button")
	}
	if b.LEDs == 1 {
		return append(names, "led")
	}
	for i := range b.LEDs {
		names = append(names, fmt.Sprintf("led[%d]", i))
	}
	return names
}

// constraints returns the user's, with the ports as the top level names them.
func (b *Board) constraints() []byte {
	if b.LEDs == 1 {
		return []byte(strings.ReplaceAll(string(b.pins), "led[0]", "led"))
	}
	return b.pins
}

var (
	comment  = regexp.MustCompile(`#.*|\\`)
	portName = regexp.MustCompile(`\w+(\[\d+\])?`)
)

// checkConstraints finds all ports that the constraints never name. A placer would report them later, one at a time.
func (b *Board) checkConstraints() error {
	named := portName.FindAllString(comment.ReplaceAllString(string(b.constraints()), ""), -1)
	missing := slices.DeleteFunc(b.ports(), func(port string) bool { return slices.Contains(named, port) })
	if len(missing) > 0 {
		return fault.BadInput.Errorf("%s: its constraints, %s, give no pin for %s; the ports are %s",
			b.Name, b.Constraints, strings.Join(missing, ", "), strings.Join(b.ports(), ", "))
	}
	return nil
}
