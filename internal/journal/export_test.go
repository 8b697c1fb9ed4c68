package journal

// Intercept runs fn before each step of the write path, until stop is called.
func Intercept(fn func(point, path string) error) (stop func()) {
	intercept = fn
	return func() { intercept = nil }
}
