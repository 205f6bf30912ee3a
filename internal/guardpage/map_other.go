//go:build !linux && !darwin

package guardpage

// Enforced reports whether stray accesses fault on this system.
const Enforced = false

func mapFenced(size, fence int) ([]byte, error) { return make([]byte, size+2*fence), nil }

func unmap([]byte) error { return nil }
