package isa

// Bundle is a level with the features of a family of real CPUs. A function is compiled for each bundle in which its code differs.
type Bundle struct {
	Name     string
	Level    Level
	Features Features
}

const icelake = VNNI | VBMI | VBMI2 | VPOPCNTDQ | BITALG | GFNI | VPCLMULQDQ

// bundles lists each level's, from the one without features. Each includes those of its level in front of it.
var bundles = [...]Bundle{
	{"haswell", AVX2, 0},
	{"zen3", AVX2, VPCLMULQDQ},
	{"alderlake", AVX2, VPCLMULQDQ | GFNI | AVXVNNI},
	{"skylake", AVX512, 0},
	{"cascadelake", AVX512, VNNI},
	{"icelake", AVX512, icelake},
	{"zen4", AVX512, icelake | BF16},
	{"sapphirerapids", AVX512, icelake | BF16 | FastGather},
	{"armv8", NEON, 0},
	{"cortexa72", NEON, PMULL},
	{"neoversen1", NEON, PMULL | DotProd},
	{"neoversev1", NEON, PMULL | DotProd | I8MM},
}

// Bundles returns the level's bundles, the poorest first. This CPU may lack them.
func (l Level) Bundles() (list []Bundle) {
	for _, bundle := range bundles {
		if bundle.Level == l {
			list = append(list, bundle)
		}
	}
	return list
}

// Whole returns the level with all the features that this CPU has.
func (l Level) Whole() Bundle { return Bundle{l.String(), l, features} }

// AvailableBundles lists the bundles that can run, level by level. The first is PureGo.
func AvailableBundles() []Bundle {
	list := []Bundle{{Name: PureGo.String()}}
	for _, level := range available {
		for _, bundle := range level.Bundles() {
			if CanRun(bundle.Features) {
				list = append(list, bundle)
			}
		}
	}
	return list
}

// CanRun reports whether this CPU has the instructions of some features.
func CanRun(needed Features) bool { return features.Has(needed &^ FastGather) }
