package dut

// IsExact tells whether the design is compared with a unit on every cycle.
func (d *Design) IsExact() bool {
	return !d.IsStream() && !d.HasProperties()
}
