package isa

// Features is a set of things that only some CPUs of a level have.
type Features uint32

// The features. Each has a constant of its name in asm/abi.
const (
	VPCLMULQDQ Features = 1 << iota
	GFNI
	AVXVNNI
	VNNI
	VBMI
	VBMI2
	VPOPCNTDQ
	BITALG
	BF16
	PMULL
	DotProd
	I8MM

	// FastGather says that AVX-512's unmasked gathers beat a load for each lane. On the same CPUs, two FMAs beat VDPBF16PS.
	// It is tuning: a CPU without it can still run the code.
	FastGather
)

// Extension describes one feature.
type Extension struct {
	Feature Features
	Name    string // of its constant
	Setting string // in GODEBUG, and for x86 in avo
}

// Extensions is the table of features.
var Extensions = [...]Extension{
	{VPCLMULQDQ, "VPCLMULQDQ", "vpclmulqdq"},
	{GFNI, "GFNI", "gfni"},
	{AVXVNNI, "AVXVNNI", "avxvnni"},
	{VNNI, "VNNI", "avx512vnni"},
	{VBMI, "VBMI", "avx512vbmi"},
	{VBMI2, "VBMI2", "avx512vbmi2"},
	{VPOPCNTDQ, "VPOPCNTDQ", "avx512vpopcntdq"},
	{BITALG, "BITALG", "avx512bitalg"},
	{BF16, "BF16", "avx512bf16"},
	{PMULL, "PMULL", "pmull"},
	{DotProd, "DotProd", "asimddp"},
	{I8MM, "I8MM", "i8mm"},
	{FastGather, "FastGather", "fastgather"},
}

// Has reports whether the set includes all of others.
func (f Features) Has(others Features) bool { return f&others == others }

// Names returns the names of the features in the set.
func (f Features) Names() (list []string) {
	for _, extension := range Extensions {
		if f.Has(extension.Feature) {
			list = append(list, extension.Name)
		}
	}
	return list
}

// detectFeatures returns those that the CPU has and GODEBUG leaves on.
func detectFeatures() (found Features) {
	for _, extension := range Extensions {
		if present(extension.Feature) && allowed(extension.Setting) {
			found |= extension.Feature
		}
	}
	return found
}
