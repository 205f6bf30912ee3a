package ir

// Op is an operation. Unless its comment says otherwise it works lane by lane on scalars and
// vectors alike, and its operands have the result's type.
type Op uint8

// The operations.
const (
	Invalid Op = iota

	Param  // a region's input, or a For's counter
	Entry  // the start of a region
	Result // an output of Owner
	Const  // Table. Constants live in the function's body; the back end makes them where they are needed.

	// Integers wrap. And, Or, Xor, AndNot and Not also take Bool.
	Add
	Sub
	Mul
	DivS // the divisor is not 0 in any lane; the least value over -1 is itself
	DivU
	RemS
	RemU
	And
	Or
	Xor
	AndNot // x &^ y
	Shl    // the count is unsigned; the width or more shifts everything out, as in Go
	ShrS
	ShrU
	RotL // the count is taken modulo the width
	MinS
	MinU
	MaxS
	MaxU
	MulHiS // the upper half of the double-width product
	MulHiU
	AddSatS
	AddSatU
	SubSatS
	SubSatU
	AvgU // (x + y + 1) / 2 without overflow
	Neg
	Not
	Abs
	PopCount
	Clz // the width for 0
	Ctz
	ByteSwap
	BitReverse
	Length // is its I64 operand, a len or cap of elements that take memory, so 0 to MaxLength. Gone after checks.

	FAdd
	FSub
	FMul
	FDiv
	FMin // Go's min: NaN wins, and -0 is below +0
	FMax
	FMinInf // math.Min: as FMin, but -Inf wins over NaN. Gone after strength reduction.
	FMaxInf
	FLesser  // x if x < y, else y
	FGreater // x if x > y, else y
	FMA      // x*y + z, rounded once
	FNeg
	FAbs
	FSqrt
	FFloor
	FCeil
	FTrunc
	FRoundEven

	// Comparisons give a Bool for each lane. Eq and Ne take integers or Bool.
	Eq
	Ne
	LtS
	LeS
	LtU
	LeU
	FEq
	FNe // true for NaN
	FLt
	FLe
	Select // (cond, x, y); cond is a scalar Bool or a mask of as many lanes; x and y may be Bool or Ptr

	// Conversions keep the lane count.
	SExt // of a Bool, 0 or -1
	ZExt // of a Bool, 0 or 1
	Trunc
	NarrowS // signed to a narrower signed integer, clamping
	NarrowU // signed to a narrower unsigned integer, clamping
	SToF    // from I32 or I64
	UToF
	FToS    // to I32 or I64, toward zero; NaN and what does not fit give the least integer, as on amd64
	FToU    // to I64: x modulo 2^64 if -2^63 <= x < 2^64, and otherwise 2^63, as Go's uint64(x) on amd64
	FToSSat // to I32 or I64, toward zero and clamping; NaN is 0, as on arm64
	FToUSat
	FToF
	F16ToF32 // from the bits in an I16
	F32ToF16

	Bitcast      // same size, little-endian; scalar to scalar, or vector to vector of any lane count; no Bool or Ptr
	Splat        // (scalar)
	Extract      // (v) lane Aux
	Insert       // (v, scalar) at lane Aux
	Shuffle      // (vectors of one kind...) lane i is lane Table[i] of their concatenation, or Zero; masks too
	Permute      // (v, index) lane i is v[index[i]]; any integer index; out of range gives some value. Legalize may cut v into several.
	Lookup       // (table, index) of I8; lane i is table[index[i]], or 0 out of range. Likewise.
	Compress     // (v, mask) the kept lanes in order, then lanes of some value, or zeros if Aux is ZeroRest
	Expand       // (v, mask) the first lanes of v, in order, in the set lanes, and zeros in the others
	Reduce       // (v) by Op(Aux), folding lane i+(n+1)/2 onto lane i until one is left
	DotAdd       // (acc, x, y) plus the sums of 2 or 4 adjacent exact products; Aux is DotSignedX and DotSignedY
	DotBF16      // (acc, x, y) of F32, with a pair of bfloat16 in each I32 of x and y, as smallfloat.DotBFloat16; Fast may keep subnormals
	SumAbsDiff   // (x, y) of unsigned I8; each I64 lane is the sum of 8 adjacent absolute differences
	MultiShift   // (x, starts) of I64; each byte is the 8 bits of its lane from its start on, round the end. Only for a target that has it.
	MaskAny      // (mask)
	MaskAll      // (mask)
	MaskBits     // (mask of up to 64 lanes) as an I64, lane 0 in bit 0
	MaskFromBits // (I64)
	Active       // (outer, cond) their And, as the lanes that are iterations which get here. Only vectorize makes it, and simplify removes it.
	Native       // the target's instruction Name, after legalize; the target defines its arguments, Aux and Table

	// These take vectors alone, whose bits are the coefficients of polynomials over GF(2).
	CarrylessMul      // (x, y) of I64; each pair of lanes is the product of one lane of that pair of each. Aux is OddX and OddY.
	CarrylessMulBytes // (x, y) of I8; each I16 lane is their product. Only legalize makes it, for a target that has it.
	GFMul             // (x, y) of I8, modulo x^8 + FieldPolynomial
	GFInverse         // (x) of I8, in that field; 0 for 0
	GFAffine          // (x, matrices) of I64; bit k of each byte becomes its parity under byte 7-k of the matrix, plus bit k of Aux

	// Only amd64's Legalize makes these estimates. They have 14 bits with AVX-512. With AVX2 they are of F32, have 11, and flush subnormals.
	FInverse     // 1/x
	FInverseRoot // 1/sqrt(x)

	// Only code for amd64 has these. They are (hi, lo, y): (hi<<width + lo) / y and its remainder, or 0 unless hi < y.
	DivWide
	RemWide

	Alloca  // Aux bytes in the frame, 8-byte aligned, holding anything each time it is reached
	Data    // read-only bytes, one in each entry of Table
	Span    // (ptr, lo, hi) is ptr, and says that accesses through it stay in offsets lo to hi. Gone after vectorize.
	PtrAdd  // (ptr, I64) made by the address pass alone; may point anywhere; never carried, selected or a result
	PtrDiff // (p, q) the I64 p - q at one instant
	Addr    // (ptr) as an I64; only for nil tests and for aligning heap memory, since stacks move

	// Restrict is (root, scope), and gives root as a new root of class Aux. In one run of the AliasScope, an I64 that
	// stands for a passed test, no byte that is written through one class is touched through another. Gone after checks.
	Restrict
	AliasScope

	// The first two arguments are a pointer and an I64 offset, with no alignment. Except where
	// it is a scale or an AtomicKind, Aux is added to the offset; it is 0 until legalize.
	// Inactive lanes touch no memory. They read as 0, or as poison if the mask HasActive.
	// Only scalar Bools are in memory, and a Ptr is stored only in an Alloca that simplify then removes.
	Load          // (ptr, offset)
	Store         // (ptr, offset, x)
	LoadMasked    // (ptr, offset, mask)
	StoreMasked   // (ptr, offset, x, mask)
	StoreCompress // (ptr, offset, x, mask) the kept lanes, and nothing beyond them
	Gather        // (ptr, offset, index, mask) at offset + index*Aux; index is signed I32 or I64
	Scatter       // (ptr, offset, x, index, mask) likewise; the highest lane wins a tie
	Prefetch      // (ptr, offset) never faults
	Atomic        // (ptr, offset, x), or (ptr, offset, new, expected) for AtomicCAS; scalar, 32 or 64 bits; the old value

	If   // (cond) runs Regions[0] or Regions[1]; its Out become the Results
	For  // (inits..., start, end) for Index = start; Index < end; Index += Aux, where Aux > 0 and the sum does not wrap
	Loop // (inits...) until an Exit. In both loops Params are the inits, then the last trip's Out.
	Exit // (values..., cond) directly in a loop's body: if cond, the values become the loop's Results
	Map  // (vectors...) applies its region, from scalar Params to one scalar Out, to each lane. Gone after vectorize.

	// Check is (ok, a, b): unless the scalar ok holds, panic at site Aux with the I64s a and b.
	// In a kernel the barriers pass appends the item's linear id. The checks pass turns it into a Panic.
	// One that stands for the copies in an unrolled loop has their sites in Table, and appends n, for site Table[n%len(Table)].
	Check
	// Implied is a Check that cannot fail if the Prechecks among its guards held. A Precheck is a Check that does nothing:
	// where it fails, the code is sure to panic no later than such an Implied. Both are gone after vectorize.
	Implied
	Precheck
	Panic // (a, b) calls the package's panic function with Aux, a and b; does not return
	Poll  // (cost) spends an I64 of fuel, about one for each instruction, and yields when it has run out

	// The barriers pass removes the work-item operations.
	LocalID     // I64, dimension Aux
	BoxField    // the I64 or Ptr at byte Aux of the groupframe.Frame
	ArenaOffset // I64, from Frame.Private to this item's arena
	Barrier     // Aux is a Scope
	Collective  // (x), or (x, I64) for the shuffles; scalar; Aux is a packed GroupOp

	numOps
)

// MaxLength bounds the size of any object.
const MaxLength = 1 << 48

// ZeroRest is the Aux of a Compress that ends in zeros.
const ZeroRest = 1

// NeverEmpty is the Aux of an Active that always has a set lane.
const NeverEmpty = 1

// Flags in the Aux of a DotAdd.
const (
	DotSignedX = 1 << iota
	DotSignedY
)

// AtomicKind is the Aux of an Atomic.
type AtomicKind int64

// The atomics. Add, MinS and MaxS also take floats, with Go's rules; CAS compares bits.
const (
	AtomicAdd AtomicKind = iota
	AtomicMinS
	AtomicMinU
	AtomicMaxS
	AtomicMaxU
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicSwap
	AtomicCAS
)
