package fuzz

// Kind names a family of kernels.
type Kind string

// Seeds take these in turn, so a short batch has them all.
var rotation = []Kind{
	"loop", "guard", "item", "edge", "view", "loop", "guard", "extreme", "fast", "vector",
	"loop", "habit", "guard", "search", "view", "guard", "limit", "item", "conversion", "sentinel",
	"sum", "guard", "vector", "fast", "view", "spelling", "scalar", "choice",
	"nest", "dependence", "nest", "dependence", "neighbour", "unrolled", "idiom", "idiom",
	"iterator", "call", "cursor", "packed", "table", parallelKind, dividedKind,
}

// tangleKind is that of every kernel from Tangle.
const tangleKind Kind = "tangle"

var makers = map[Kind]func(*generator) *node{
	"loop": (*generator).loopKernel, "guard": (*generator).guardKernel, "item": (*generator).itemKernel,
	"edge": (*generator).edgeKernel, "view": (*generator).viewKernel, "extreme": (*generator).extremeKernel,
	"fast": (*generator).fastKernel, "vector": (*generator).vectorKernel, "habit": (*generator).habitKernel,
	"search": (*generator).searchKernel, "conversion": (*generator).conversionKernel, "sentinel": (*generator).sentinelKernel,
	"choice": (*generator).choiceKernel,
	"sum":    (*generator).sumKernel, "limit": (*generator).limitKernel, "spelling": (*generator).spellingKernel, "scalar": (*generator).scalarKernel,
	"nest": (*generator).nestKernel, "dependence": (*generator).dependenceKernel, "neighbour": (*generator).neighbourKernel,
	"unrolled": (*generator).unrolledKernel, "idiom": (*generator).idiomKernel, "packed": (*generator).packedKernel,
	"iterator": (*generator).iteratorKernel, "call": (*generator).callKernel, "cursor": (*generator).cursorKernel,
	"table":      (*generator).tableKernel,
	parallelKind: (*generator).parallelKernel,
	dividedKind:  (*generator).dividedKernel,
}

// KindOf returns the kind of kernel that Generate gives for a seed.
func KindOf(seed uint64) Kind { return rotation[seed%uint64(len(rotation))] }

// Exists reports whether Generate makes kernels of this kind.
func (k Kind) Exists() bool { return makers[k] != nil }
