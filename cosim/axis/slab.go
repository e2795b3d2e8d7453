package axis

// slab hands out small slices from larger ones, since an allocation would cost as much as all else
// that is done with a packet. Nothing is handed out twice.
type slab[T any] struct{ free []T }

// take returns so many zero values. If they are not at hand, it makes at least `chunk`.
func (s *slab[T]) take(count, chunk int) []T {
	if len(s.free) < count {
		s.free = make([]T, max(count, chunk))
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}

// withoutFirst removes so many from the front of a queue. A short queue keeps its memory, for those to come.
func withoutFirst[T any](queue []T, count int) []T {
	const short = 8
	if len(queue)-count > short {
		return queue[count:]
	}
	kept := copy(queue, queue[count:])
	return queue[:kept]
}
