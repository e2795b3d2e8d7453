package fabric

// RunOneWindow returns the cycles that the engine runs at once. The fabric is of no use afterwards.
func (f *Fabric) RunOneWindow() (cycles int64) {
	from := f.idleUntil(f.now, f.last())
	until, _ := f.engine.RunWindow(from, f.last(), f.hosts.Alarm)
	return until - from
}
