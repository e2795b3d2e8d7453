package dut

// IsExact tells whether the design is compared with a unit on every cycle.
func (d *Design) IsExact() bool {
	return !d.file.Has("axis") && !d.file.Has("stream") && !d.HasProperties()
}
