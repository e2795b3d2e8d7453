package verilator

import (
	"fmt"
	"regexp"
	"strings"

	"hwsim/fault"
	"hwsim/internal/cache"
)

var (
	ownError   = regexp.MustCompile(`(?m)^%Error-USER(?:ERROR|FATAL): (.*)`)
	ownWarning = regexp.MustCompile(`(?m)^%Warning-USERWARN: .*\n`)
	// pastVersion matches what Verilator says of legal code that it cannot take, or of code for a later version.
	pastVersion = regexp.MustCompile(
		`(?im)^%Error.*(unsupported|internal (error|fault)|unknown verilator|unknown error code)`)
)

// newestTried is the latest release that hwsim is known to work with.
const newestTried = "Verilator 5.052"

// laterFeatures holds what Verilator 5.006 says of code that newestTried builds.
var laterFeatures = []struct {
	feature string
	refusal *regexp.Regexp
}{
	{"reads a parameter of an interface", regexp.MustCompile(`must not use dotted references`)},
	{"has `default disable iff`", regexp.MustCompile(`unexpected (default|disable).*\n.*default\s+disable`)},
}

// adviseRelease goes on from "it is too old", or returns "" if the messages are not of that kind.
func (t *Target) adviseRelease(messages string) string {
	older := t.Tools.Verilator.Short() < newestTried
	for _, later := range laterFeatures {
		if older && later.refusal.MatchString(messages) {
			return fmt.Sprintf(", which %s; %s builds such code, and conda-forge has it", later.feature, newestTried)
		}
	}
	switch {
	case !pastVersion.MatchString(messages):
		return ""
	case older:
		return fmt.Sprintf(", or lacks a feature that it uses; try %s, which conda-forge has", newestTried)
	}
	return ", or lacks a feature that it uses; try a newer one"
}

// explainBuild says why Verilator has failed on a program, given all its messages.
func (t *Target) explainBuild(p *Program, err error, messages string) error {
	if m := ownError.FindStringSubmatch(messages); m != nil {
		return fault.BadInput.Errorf("the design refuses its parameters: %s", m[1])
	}
	if advice := t.adviseRelease(messages); advice != "" {
		return fault.Unchecked.Errorf("%s is too old for the RTL in %s%s: %w",
			t.Tools.Verilator.Short(), p.RTL.Origin, advice, err)
	}
	return fault.Unchecked.Errorf("the RTL in %s does not build: %w", p.RTL.Origin, err)
}

// repeatWarnings has a program print the design's warnings of elaboration when it starts, since its build is cached.
func repeatWarnings(code cache.Files, messages string) {
	var escaped strings.Builder
	for _, character := range []byte(strings.Join(ownWarning.FindAllString(messages, -1), "")) {
		fmt.Fprintf(&escaped, `\%03o`, character)
	}
	if escaped.Len() > 0 {
		code["warnings.cpp"] = fmt.Appendf(nil, "static const int hwsim_warned = fputs(\"%s\", stderr);\n", &escaped)
	}
}

// stoppedAtStart is what a program prints if an initial block has ended its run.
const stoppedAtStart = "hwsim: stopped by an initial block"

var initialBlocks = regexp.MustCompile(`(?m)^ +Vdesign\w*___eval_initial\(.*\);$`)

// watchInitialBlocks has them run with assertions on, though they are off in reset. Verilator runs these
// blocks and the logic of a design that is not yet reset in one call, so only its code can tell them apart.
func watchInitialBlocks(code cache.Files) {
	const watched = `{
  const bool asserting = contextp()->assertOn();
  contextp()->assertOn(true);
  $0
  contextp()->assertOn(asserting);
  if (contextp()->gotFinish()) puts("` + stoppedAtStart + `");
}`
	code["Vdesign.cpp"] = initialBlocks.ReplaceAll(code["Vdesign.cpp"], []byte(watched))
}
