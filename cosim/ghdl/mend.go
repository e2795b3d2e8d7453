package ghdl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hwsim/fault"
)

// mend corrects the Verilog that GHDL 2.0 writes of a netlist, which differs in places from the netlist itself.
// The VHDL that it writes is right, and has the same names.
func mend(verilog, vhdl, release string) (string, error) {
	if place := lostRegister(verilog); place != "" {
		const text = "%s makes no flip-flops of a register near %s, so its Verilog would be wrong; try a later GHDL, " +
			"or give that register a process of its own"
		return "", fault.Unchecked.Errorf(text, release, place)
	}
	for _, slip := range slips {
		verilog = slip.wrong.ReplaceAllString(verilog, slip.right)
	}
	verilog = wideConstant.ReplaceAllStringFunc(verilog, constant)
	verilog, err := addDefaults(verilog, vhdl)
	return escapeKeywords(verilog), err
}

// slips are those that a pattern can mend.
var slips = []struct {
	wrong *regexp.Regexp
	right string
}{
	{regexp.MustCompile(`(= \$signed\(\S+\)) >> `), "$1 >>> "},
	{regexp.MustCompile(`= ([\w']+) ([/%]) ([\w']+); // s(?:div|rem)`), "= $$signed($1) $2 $$signed($3);"},
	{
		regexp.MustCompile(`= ([\w']+) % ([\w']+); // smod`), // VHDL's mod has the sign of the divisor
		"= $$signed($1) % $$signed($2) + " +
			"($$signed($1) % $$signed($2) != 0 && ($$signed($1) < 0) != ($$signed($2) < 0) ? $$signed($2) : 0);",
	},
	{regexp.MustCompile(`(\w+) <= std_logic_vector\(abs (\S+)\);`), "assign $1 = $2 < 0 ? -$2 : $2;"},
	{regexp.MustCompile(`(\w+) <= (\S+) when (.*) else (\S+);`), "assign $1 = $3 ? $2 : $4;"},
	// A signal's first value belongs to the flip-flop that drives it.
	{regexp.MustCompile(`always @\*\s+(\w+ = .*;) // \(isignal\)\s+initial\s+.*`), "assign $1"},
	// Icarus would not run a case statement until its inputs change.
	{regexp.MustCompile(`always @\*(\s+case )`), "always_comb$1"},
	{regexp.MustCompile(`(?m)^( +[\w']+: \w+) <= `), "$1 = "},
}

var wideConstant = regexp.MustCompile(`"[01XZ]+"`)

// constant turns one of VHDL's, in its quotes, into Verilog.
func constant(quoted string) string {
	return fmt.Sprintf("%d'b%s", len(quoted)-2, quoted[1:len(quoted)-1])
}

var (
	selection = regexp.MustCompile(`(?s)\bwith \S+ select (\w+) <=[^;]*?\n *([^\n]*) when others;`)
	fullCase  = regexp.MustCompile(`(?m)^ +[\w']+: (\w+) = .*;\n +endcase`)
	repeated  = regexp.MustCompile(`^\((\d+) downto 0 => '([01XZ])'\)$`)
)

// addDefaults gives each case statement its `when others`, without which it would be a latch.
func addDefaults(verilog, vhdl string) (mended string, err error) {
	others := map[string]string{}
	for _, m := range selection.FindAllStringSubmatch(vhdl, -1) {
		others[m[1]] = m[2]
	}
	mended = fullCase.ReplaceAllStringFunc(verilog, func(end string) string {
		if strings.Contains(end, "default:") {
			return end
		}
		net := fullCase.FindStringSubmatch(end)[1]
		value := others[net]
		if m := repeated.FindStringSubmatch(value); m != nil {
			value = fmt.Sprintf("{%s + 1{1'b%s}}", m[1], m[2])
		} else if strings.IndexAny(value, `"'`) == 0 {
			value = constant(value)
		} else if value == "" || word.FindString(value) != value {
			err = fault.Unchecked.Errorf("GHDL's Verilog lacks a default for %s, and its VHDL gives %q", net, value)
		}
		value = strings.TrimPrefix(value, "wrap_") // which the VHDL puts before the top's ports
		return strings.Replace(end, "endcase", fmt.Sprintf("  default: %s = %s;\n    endcase", net, value), 1)
	})
	return mended, err
}

var clockEdge = regexp.MustCompile(`(?:/\* (\S+) +\*/\s+)?assign (\w+) = 1'b0; // (?:pos|neg)edge`)

// lostRegister returns the place of a clock edge that logic reads, and so has not become flip-flops, or "".
func lostRegister(verilog string) string {
	uses := map[string]int{}
	for _, name := range word.FindAllString(verilog, -1) {
		uses[name]++
	}
	for _, m := range clockEdge.FindAllStringSubmatch(verilog, -1) {
		if uses[m[2]] > 2 { // its declaration, and its assignment
			return m[1]
		}
	}
	return ""
}

// keywords holds those of SystemVerilog that are fair names in VHDL, and likely ones.
var keywords = strings.Fields(`
	always assign before bind bins bit break buf byte cell chandle checker class clocking config const constraint
	continue cross design disable dist do edge enum event expect export extern final first_match force fork global
	highz0 highz1 implies import include initial input inside instance int interconnect interface intersect join
	large let local logic longint matches medium module output packed parameter primitive priority program pull0
	pull1 pulldown pullup rand ref reg release repeat scalared shortint signed small soft solve specify static
	strong struct super table tagged task this tran tri union unique unsigned var virtual void wand weak wildcard
	wire within wor`)

var (
	// A keyword in its own role begins a line, and no assignment or index follows it.
	leadingKeyword = regexp.MustCompile(`^\s*\(?(?:(?:input|output|wire|reg|assign|always|module) +[^<= ]|initial\b)`)
	nameOrComment  = regexp.MustCompile(`//.*|/\*.*|[$']?\w+`)
)

// escapeKeywords makes names of them.
func escapeKeywords(verilog string) string {
	var escaped strings.Builder
	for line := range strings.Lines(verilog) {
		inRole := leadingKeyword.MatchString(line)
		escaped.WriteString(nameOrComment.ReplaceAllStringFunc(line, func(name string) string {
			keep := inRole || !slices.Contains(keywords, name)
			inRole = false
			if keep {
				return name
			}
			return `\` + name + " "
		}))
	}
	return escaped.String()
}
