// Package must turns an error into a panic, where only a mistake in the program can cause one.
package must

// Succeed panics if there is an error.
func Succeed(err error) {
	if err != nil {
		panic(err)
	}
}

// Get returns the value, and panics if there is an error.
func Get[T any](value T, err error) T {
	Succeed(err)
	return value
}
