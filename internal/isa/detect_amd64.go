//go:build !purego && !race

package isa

import "runtime"

// cpuid returns EAX, EBX, ECX and EDX for a leaf, and its subleaf 0.
func cpuid(leaf uint32) (a, b, c, d uint32)

// xgetbv returns the low half of XCR0, which says what registers the operating system saves.
func xgetbv() uint32

// The words of CPUID that report features.
const (
	leaf1ECX = iota
	leaf7EBX
	leaf7ECX
	leaf7EDX
	extendedECX
	wordCount
)

// Feature is a bit of CPUID, with its name in GODEBUG.
type Feature struct {
	Name      string
	word, bit uint8
}

// Features lists what the CPU must have for each level, beyond what the level below needs.
var Features = [...][]Feature{
	AVX2: {
		{"avx", leaf1ECX, 28}, {"avx2", leaf7EBX, 5}, {"fma", leaf1ECX, 12}, {"f16c", leaf1ECX, 29},
		{"bmi1", leaf7EBX, 3}, {"bmi2", leaf7EBX, 8}, {"lzcnt", extendedECX, 5}, {"popcnt", leaf1ECX, 23},
	},
	AVX512: {
		{"avx512f", leaf7EBX, 16}, {"avx512cd", leaf7EBX, 28}, {"avx512bw", leaf7EBX, 30},
		{"avx512dq", leaf7EBX, 17}, {"avx512vl", leaf7EBX, 31},
	},
}

// ByteDotFeature is what ByteDots checks.
var ByteDotFeature = Feature{"avx512vnni", leaf7ECX, 11}

var fp16 = Feature{"avx512fp16", leaf7EDX, 23}

// The bits of XCR0 for the registers of each level.
const (
	avxState    = 0x06
	avx512State = 0xe6
)

// cpu is what a processor says of itself.
type cpu struct {
	words [wordCount]uint32
	saved uint32 // XCR0
	intel bool
}

var host = identify()

func identify() (c cpu) {
	const genu, osxsave = 0x756e6547, 1 << 27 // the start of "GenuineIntel"; XGETBV may be used
	lastLeaf, vendor, _, _ := cpuid(0)
	c.intel = vendor == genu
	_, _, c.words[leaf1ECX], _ = cpuid(1)
	_, _, c.words[extendedECX], _ = cpuid(0x80000001) // which every x86-64 has
	if lastLeaf >= 7 {
		_, c.words[leaf7EBX], c.words[leaf7ECX], c.words[leaf7EDX] = cpuid(7)
	}
	if c.words[leaf1ECX]&osxsave != 0 {
		c.saved = xgetbv()
	}
	return c
}

// has reports whether features may be used, with the registers in state.
func (c cpu) has(state uint32, features ...Feature) bool {
	for _, f := range features {
		if c.words[f.word]>>f.bit&1 == 0 || !allowed(f.Name) {
			return false
		}
	}
	return c.saved&state == state
}

func (c cpu) levels(goos string) []Level {
	switch {
	case !c.has(avxState, Features[AVX2]...):
		return []Level{PureGo}
	case goos == "darwin" || !c.has(avx512State, Features[AVX512]...): // on macOS a signal can corrupt the mask registers
		return []Level{PureGo, AVX2}
	}
	return []Level{PureGo, AVX2, AVX512}
}

// AMD's gathers are microcoded, and Intel's are slowed by the mend for Gather Data Sampling.
// Sapphire Rapids, which brought FP16, needs no such mend.
func (c cpu) gathersFast() bool { return c.intel && c.has(avx512State, fp16) }

func detect() []Level { return host.levels(runtime.GOOS) }

func detectByteDots() bool { return host.has(avx512State, ByteDotFeature) }

func detectFastGathers() bool { return host.gathersFast() }
