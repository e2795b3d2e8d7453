package fpga

import (
	"bytes"
	"context"

	"hwsim/internal/cache"
)

// xilinxSynthesis is synth_xilinx, except that block RAM goes through the map of mendBlockRAMMap.
const xilinxSynthesis = `synth_xilinx -flatten -nowidelut -top ` + top + ` -run :map_memory
memory_libmap -logic-cost-rom 0.015625 -lib +/xilinx/lutrams_xc5v.txt -lib +/xilinx/brams_xc4v.txt \
  -D HAS_SIZE_36 -D HAS_CASCADE -D HAS_CONFLICT_BUG -D HAS_MIXWIDTH_SDP -no-auto-huge
techmap -map brams_map.v
synth_xilinx -flatten -nowidelut -top ` + top + ` -run map_memory:`

// mendBlockRAMMap returns the installed yosys's map to block RAM, less a typing error. Until April 2026 it tested
// for a width of 71, so a RAM of 72 bits stored four of its bits twice and four others not at all.
func mendBlockRAMMap(ctx context.Context) (cache.Files, error) {
	const script = `write_file brams_map.v +/xilinx/brams_xc6v_map.v
write_file brams_defs.vh +/xilinx/brams_defs.vh
`
	copied, err := runSteps(ctx, cache.Files{"copy.ys": []byte(script)}, func(string) {}, yosys("copy.ys"))
	if err != nil {
		return nil, err
	}
	mended := bytes.ReplaceAll(copied["brams_map.v"], []byte("PORT_W_WIDTH == 71"), []byte("PORT_W_WIDTH == 72"))
	return cache.Files{"brams_map.v": mended, "brams_defs.vh": copied["brams_defs.vh"]}, nil
}
