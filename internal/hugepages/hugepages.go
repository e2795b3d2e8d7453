// Package hugepages asks for large pages under the heap. A large fabric touches memory
// all over, and with small pages spends much of its time translating addresses.
package hugepages

// Prepare asks for them under the next allocations, of about that many bytes.
func Prepare(bytes int) {
	const worthwhile = 4 << 20
	if bytes >= worthwhile {
		prepare(bytes)
	}
}
