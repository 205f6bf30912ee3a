//go:build !purego && !race

package isa

// cpuid returns EAX, EBX, ECX and EDX for a leaf.
func cpuid(leaf, subleaf uint32) (a, b, c, d uint32)

// xgetbv returns the low half of XCR0, which says what registers the operating system saves.
func xgetbv() uint32

// The words of CPUID that report features.
const (
	leaf1ECX = iota
	leaf7EBX
	leaf7ECX
	leaf7EDX
	leaf7Sub1EAX
	extendedECX
	wordCount
)

// cpuidBit is a place in those words.
type cpuidBit struct{ word, bit uint8 }

// Requirement is something that every CPU of a level has, with its name in GODEBUG.
type Requirement struct {
	Name string
	at   cpuidBit
}

// Requirements lists those of each level, beyond what the level below needs.
var Requirements = [...][]Requirement{
	AVX2: {
		{"avx", cpuidBit{leaf1ECX, 28}}, {"avx2", cpuidBit{leaf7EBX, 5}}, {"fma", cpuidBit{leaf1ECX, 12}},
		{"f16c", cpuidBit{leaf1ECX, 29}}, {"bmi1", cpuidBit{leaf7EBX, 3}}, {"bmi2", cpuidBit{leaf7EBX, 8}},
		{"lzcnt", cpuidBit{extendedECX, 5}}, {"popcnt", cpuidBit{leaf1ECX, 23}}, {"pclmulqdq", cpuidBit{leaf1ECX, 1}},
	},
	AVX512: {
		{"avx512f", cpuidBit{leaf7EBX, 16}}, {"avx512cd", cpuidBit{leaf7EBX, 28}}, {"avx512bw", cpuidBit{leaf7EBX, 30}},
		{"avx512dq", cpuidBit{leaf7EBX, 17}}, {"avx512vl", cpuidBit{leaf7EBX, 31}},
	},
}

// featureBits says where CPUID reports each feature. Only code of a level uses one, so the level answers for its registers.
var featureBits = [...]struct {
	feature Features
	at      cpuidBit
}{
	{VBMI, cpuidBit{leaf7ECX, 1}}, {VBMI2, cpuidBit{leaf7ECX, 6}}, {GFNI, cpuidBit{leaf7ECX, 8}},
	{VPCLMULQDQ, cpuidBit{leaf7ECX, 10}}, {VNNI, cpuidBit{leaf7ECX, 11}}, {BITALG, cpuidBit{leaf7ECX, 12}},
	{VPOPCNTDQ, cpuidBit{leaf7ECX, 14}}, {AVXVNNI, cpuidBit{leaf7Sub1EAX, 4}}, {BF16, cpuidBit{leaf7Sub1EAX, 5}},
}

var fp16 = cpuidBit{leaf7EDX, 23}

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
	lastLeaf, vendor, _, _ := cpuid(0, 0)
	c.intel = vendor == genu
	_, _, c.words[leaf1ECX], _ = cpuid(1, 0)
	_, _, c.words[extendedECX], _ = cpuid(0x80000001, 0) // which every x86-64 has
	if lastLeaf >= 7 {
		_, c.words[leaf7EBX], c.words[leaf7ECX], c.words[leaf7EDX] = cpuid(7, 0)
		c.words[leaf7Sub1EAX], _, _, _ = cpuid(7, 1) // 0 if there is no such subleaf
	}
	if c.words[leaf1ECX]&osxsave != 0 {
		c.saved = savedState()
	}
	return c
}

// savedByDarwin corrects XCR0 for a release of macOS's kernel, such as "21.3.0". That saves AVX-512's registers only once
// a thread has used them, and before 21.3 (macOS 12.2) a signal could corrupt the masks.
func savedByDarwin(xcr0 uint32, release string, offersAVX512 bool) uint32 {
	var numbers [2]int
	for i, part := 0, 0; i < len(release) && part < len(numbers); i++ {
		if release[i] == '.' {
			part++
		} else {
			numbers[part] = 10*numbers[part] + int(release[i]-'0')
		}
	}
	if offersAVX512 && (numbers[0] > 21 || numbers[0] == 21 && numbers[1] >= 3) {
		return xcr0 | avx512State
	}
	return xcr0 & avxState
}

func (c cpu) isSet(at cpuidBit) bool { return c.words[at.word]>>at.bit&1 != 0 }

// runs reports whether a level may be used, with the registers in state.
func (c cpu) runs(level Level, state uint32) bool {
	for _, required := range Requirements[level] {
		if !c.isSet(required.at) || !allowed(required.Name) {
			return false
		}
	}
	return c.saved&state == state
}

func (c cpu) levels() []Level {
	switch {
	case !c.runs(AVX2, avxState):
		return []Level{PureGo}
	case !c.runs(AVX512, avx512State):
		return []Level{PureGo, AVX2}
	}
	return []Level{PureGo, AVX2, AVX512}
}

func (c cpu) has(feature Features) bool {
	for _, known := range featureBits {
		if known.feature == feature {
			return c.isSet(known.at)
		}
	}
	// AMD's gathers are microcoded, and Intel's are slowed by the mend for Gather Data Sampling.
	// Sapphire Rapids, which brought FP16, needs no such mend.
	return feature == FastGather && c.intel && c.isSet(fp16)
}

func detect() []Level { return host.levels() }

func present(feature Features) bool { return host.has(feature) }
