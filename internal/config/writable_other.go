//go:build !unix

package config

// mayWrite cannot tell here; only a write does.
func mayWrite(string) error { return nil }
