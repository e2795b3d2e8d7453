package regmap

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Table returns the map in Markdown.
func Table() string {
	var text strings.Builder
	text.WriteString("| Register | Bank | Index | Address | Bits | Access | Holds |\n|---|---|---|---|---|---|---|\n")
	for _, r := range All {
		address := fmt.Sprintf("0x%05X", r.Address(0))
		if r.Each != "" {
			address += fmt.Sprintf(" + %d × %s", IndexStride, r.Each)
		}
		index := cmp.Or(r.Each, strconv.Itoa(r.Index))
		fmt.Fprintf(&text, "| `%s` | %d | %s | %s | %s | %s | %s |\n",
			r.Name, r.Bank, index, address, r.Bits, r.access(), r.description())
	}
	return text.String()
}

func (r Register) access() string {
	switch {
	case r.Counter:
		return "read"
	case r.Circuits:
		return "write, with circuits"
	}
	return "write, read back"
}

func (r Register) description() string {
	text := r.Holds
	for _, f := range r.Fields {
		if f.Bits == 1 {
			text += fmt.Sprintf("; %s in bit %d", f.Name, f.Low)
		} else {
			text += fmt.Sprintf("; %s in bits %d-%d", f.Name, f.Low, f.Low+f.Bits-1)
		}
	}
	return text
}

const headerStart = `/* The registers of hwsim's switch, as written by "hwsim registers --header".
 * Addresses are in bytes, from the base of the AXI4-Lite port of switch_axil.
 * The switch's own port takes the bank and the index of an address. */
#ifndef HWSIM_REGISTERS_H
#define HWSIM_REGISTERS_H

#define HWSIM_ADDRESS(bank, index) ((bank) * 0x%[1]XUL + (index) * %[2]dUL)
#define HWSIM_BANK_OF(address) ((address) / 0x%[1]XUL)
#define HWSIM_INDEX_OF(address) ((address) %% 0x%[1]XUL / %[2]dUL)

/* Bits 32 and up of a mask of ports. */
#define HWSIM_HIGH_WORD(address) ((address) + 4UL)
`

// Header returns the map in C.
func Header() string {
	var text strings.Builder
	fmt.Fprintf(&text, headerStart, BankStride, IndexStride)
	for _, r := range All {
		macro := "HWSIM_" + strings.ToUpper(r.Name)
		fmt.Fprintf(&text, "\n/* %s.\n * Bits: %s. Access: %s. */\n", capitalized(r.Holds), r.Bits, r.access())
		if r.Each == "" {
			fmt.Fprintf(&text, "#define %s HWSIM_ADDRESS(%d, %d)\n", macro, r.Bank, r.Index)
		} else {
			fmt.Fprintf(&text, "#define %s(%s) HWSIM_ADDRESS(%d, %[2]s)\n", macro, r.Each, r.Bank)
		}
		for _, f := range r.Fields {
			field := macro + "_" + strings.ToUpper(f.Name)
			fmt.Fprintf(&text, "#define %s_LOW %d\n#define %[1]s_MASK 0x%[3]XUL\n", field, f.Low, f.With(^uint64(0)))
		}
	}
	return text.String() + "\n#endif\n"
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
