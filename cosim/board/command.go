package board

import (
	"context"
	"encoding/binary"
	"math/bits"

	"hwsim/cosim/board/link"
	"hwsim/cosim/pins"
)

// The commands of firmware/player.sv.
const (
	playCommand = 1 + iota
	seedCommand
	runCommand
	traceCommand
)

const (
	commandBytes   = 4
	signatureBytes = 8
	maxCount       = 1<<24 - 1
)

func command(code byte, count int64, resultBytes int) link.Request {
	body := binary.LittleEndian.AppendUint32(nil, uint32(count)<<8|uint32(code))
	return link.Request{Body: body, ResultBytes: resultBytes}
}

// SlotBytes returns the size of the firmware's slots for a unit. A slot must hold one cycle.
// Beyond that it is just large enough to make a frame's overhead small, since long frames
// are damaged more often.
func SlotBytes(spec *pins.Spec) int {
	needed := max(spec.Inputs.PackedBytes(), spec.Outputs.PackedBytes()) + commandBytes + link.Overhead
	return max(256, 1<<bits.Len(uint(needed-1)))
}

func (i *Identity) cyclesPerFrame() int {
	return (i.SlotBytes - commandBytes - link.Overhead) / max(i.InputBytes, i.OutputBytes)
}

// step runs a cycle for each frame of outputs, and returns how many it has filled.
// Given no inputs, it takes the soak engine's.
func (b *Board) step(
	ctx context.Context, spec *pins.Spec, inputs *pins.Frames, outputs pins.Frames,
) (done int, err error) {
	stride := b.cyclesPerFrame()
	request := func(frame int64) link.Request {
		first := int(frame) * stride
		count := min(stride, outputs.Len()-first)
		if inputs == nil {
			return command(traceCommand, int64(count), count*b.OutputBytes)
		}
		r := command(playCommand, int64(count), count*b.OutputBytes)
		for cycle := range count {
			r.Body = spec.Inputs.AppendPacked(r.Body, inputs.At(first+cycle))
		}
		return r
	}
	err = b.exchange(ctx, int64((outputs.Len()+stride-1)/stride), request, func(_ int64, result []byte) error {
		for ; len(result) > 0; result, done = result[b.OutputBytes:], done+1 {
			spec.Outputs.Unpack(outputs.At(done), result)
		}
		return nil
	})
	return done, err
}

func (b *Board) exchange(
	ctx context.Context, count int64, request func(int64) link.Request, deliver func(int64, []byte) error,
) error {
	return b.named(b.Link.Exchange(ctx, min(b.Slots, link.MaxWindow), count, request, deliver))
}
