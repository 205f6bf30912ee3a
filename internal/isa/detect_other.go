//go:build (!amd64 && !arm64) || purego || race

package isa

// The race detector cannot see into assembly, so race builds run the source too.
func detect() []Level { return []Level{PureGo} }

func present(Features) bool { return false }
