package isatest

import "testing"

// Time times run, which moves the given number of bytes, and counts its allocations.
func Time(b *testing.B, bytes int, run func()) {
	b.SetBytes(int64(bytes))
	b.ReportAllocs()
	for b.Loop() {
		run()
	}
}

// TimeEach times run on each instruction set.
func TimeEach(b *testing.B, bytes int, run func()) {
	Each(b, func(b *testing.B) { Time(b, bytes, run) })
}

// Beside times a baseline under its name, and then run on each instruction set.
func Beside(b *testing.B, bytes int, name string, baseline, run func()) {
	b.Run(name, func(b *testing.B) { Time(b, bytes, baseline) })
	TimeEach(b, bytes, run)
}
