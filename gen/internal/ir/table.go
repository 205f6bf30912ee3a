package ir

import (
	"math"
	"math/bits"
)

// class is the rule for an operation's operand types.
type class uint8

const (
	special class = iota // its own rule, in verify.go
	onInts               // operands and result share an integer type
	onBits               // the same, or Bool
	onFloats
	compares
	converts
)

type flags uint8

const (
	commutes flags = 1 << iota
	reads          // memory
	writes
	pinned // must stay where it is, but may go if it is unused
	effect // must stay, used or not
)

// LaneFunc gives one lane of the result, of kind to, from the operands' lanes, the first of kind k.
// The result is not wrapped.
type LaneFunc func(k, to Kind, x, y, z uint64) uint64

type opInfo struct {
	name  string
	args  int // -1 if it varies
	class class
	flags flags
	lane  LaneFunc
}

var table = [numOps]opInfo{
	Param:  {name: "param", flags: pinned},
	Entry:  {name: "entry", flags: pinned},
	Result: {name: "result", flags: pinned},
	Const:  {name: "const"},

	Add:        {"add", 2, onInts, commutes, unsigned(func(x, y uint64) uint64 { return x + y })},
	Sub:        {"sub", 2, onInts, 0, unsigned(func(x, y uint64) uint64 { return x - y })},
	Mul:        {"mul", 2, onInts, commutes, unsigned(func(x, y uint64) uint64 { return x * y })},
	DivS:       {"divs", 2, onInts, pinned, signed(func(x, y int64) int64 { return x / y })},
	DivU:       {"divu", 2, onInts, pinned, unsigned(func(x, y uint64) uint64 { return x / y })},
	RemS:       {"rems", 2, onInts, pinned, signed(func(x, y int64) int64 { return x % y })},
	RemU:       {"remu", 2, onInts, pinned, unsigned(func(x, y uint64) uint64 { return x % y })},
	And:        {"and", 2, onBits, commutes, unsigned(func(x, y uint64) uint64 { return x & y })},
	Or:         {"or", 2, onBits, commutes, unsigned(func(x, y uint64) uint64 { return x | y })},
	Xor:        {"xor", 2, onBits, commutes, unsigned(func(x, y uint64) uint64 { return x ^ y })},
	AndNot:     {"andnot", 2, onBits, 0, unsigned(func(x, y uint64) uint64 { return x &^ y })},
	Shl:        {"shl", 2, onInts, 0, unsigned(func(x, y uint64) uint64 { return x << y })},
	ShrS:       {"shrs", 2, onInts, 0, signed(func(x, y int64) int64 { return x >> uint64(y) })},
	ShrU:       {"shru", 2, onInts, 0, unsigned(func(x, y uint64) uint64 { return x >> y })},
	RotL:       {"rotl", 2, onInts, 0, rotateLeft},
	MinS:       {"mins", 2, onInts, commutes, signed(func(x, y int64) int64 { return min(x, y) })},
	MinU:       {"minu", 2, onInts, commutes, unsigned(func(x, y uint64) uint64 { return min(x, y) })},
	MaxS:       {"maxs", 2, onInts, commutes, signed(func(x, y int64) int64 { return max(x, y) })},
	MaxU:       {"maxu", 2, onInts, commutes, unsigned(func(x, y uint64) uint64 { return max(x, y) })},
	MulHiS:     {"mulhis", 2, onInts, commutes, mulHighSigned},
	MulHiU:     {"mulhiu", 2, onInts, commutes, mulHighUnsigned},
	AddSatS:    {"addsats", 2, onInts, commutes, addSaturatedSigned},
	AddSatU:    {"addsatu", 2, onInts, commutes, func(k, _ Kind, x, y, _ uint64) uint64 { return x + min(y, k.Wrap(^x)) }},
	SubSatS:    {"subsats", 2, onInts, 0, subSaturatedSigned},
	SubSatU:    {"subsatu", 2, onInts, 0, unsigned(func(x, y uint64) uint64 { return x - min(x, y) })},
	AvgU:       {"avgu", 2, onInts, commutes, unsigned(func(x, y uint64) uint64 { return (x | y) - (x^y)>>1 })},
	Neg:        {"neg", 1, onInts, 0, unsigned(func(x, _ uint64) uint64 { return -x })},
	Not:        {"not", 1, onBits, 0, unsigned(func(x, _ uint64) uint64 { return ^x })},
	Abs:        {"abs", 1, onInts, 0, signed(func(x, _ int64) int64 { return max(x, -x) })},
	PopCount:   {"popcount", 1, onInts, 0, unsigned(func(x, _ uint64) uint64 { return uint64(bits.OnesCount64(x)) })},
	Clz:        {"clz", 1, onInts, 0, func(k, _ Kind, x, _, _ uint64) uint64 { return uint64(k.Bits() - bits.Len64(x)) }},
	Ctz:        {"ctz", 1, onInts, 0, func(k, _ Kind, x, _, _ uint64) uint64 { return uint64(min(k.Bits(), bits.TrailingZeros64(x))) }},
	ByteSwap:   {"byteswap", 1, onInts, 0, func(k, _ Kind, x, _, _ uint64) uint64 { return bits.ReverseBytes64(x) >> (64 - k.Bits()) }},
	BitReverse: {"bitreverse", 1, onInts, 0, func(k, _ Kind, x, _, _ uint64) uint64 { return bits.Reverse64(x) >> (64 - k.Bits()) }},
	Length:     {"length", 1, onInts, 0, unsigned(func(x, _ uint64) uint64 { return x })},

	// float64 has over twice the precision of float32, so rounding twice is harmless in all but FMA.
	FAdd:       {"fadd", 2, onFloats, commutes, float(func(x, y float64) float64 { return x + y })},
	FSub:       {"fsub", 2, onFloats, 0, float(func(x, y float64) float64 { return x - y })},
	FMul:       {"fmul", 2, onFloats, commutes, float(func(x, y float64) float64 { return x * y })},
	FDiv:       {"fdiv", 2, onFloats, 0, float(func(x, y float64) float64 { return x / y })},
	FMin:       {"fmin", 2, onFloats, commutes, float(func(x, y float64) float64 { return min(x, y) })},
	FMax:       {"fmax", 2, onFloats, commutes, float(func(x, y float64) float64 { return max(x, y) })},
	FMinInf:    {"fmininf", 2, onFloats, commutes, float(math.Min)},
	FMaxInf:    {"fmaxinf", 2, onFloats, commutes, float(math.Max)},
	FLesser:    {"flesser", 2, onFloats, 0, func(k, _ Kind, x, y, _ uint64) uint64 { return pick(k.Float(x) < k.Float(y), x, y) }},
	FGreater:   {"fgreater", 2, onFloats, 0, func(k, _ Kind, x, y, _ uint64) uint64 { return pick(k.Float(x) > k.Float(y), x, y) }},
	FMA:        {"fma", 3, onFloats, 0, fusedMultiplyAdd},
	FNeg:       {"fneg", 1, onFloats, 0, func(k, _ Kind, x, _, _ uint64) uint64 { return x ^ 1<<(k.Bits()-1) }},
	FAbs:       {"fabs", 1, onFloats, 0, func(k, _ Kind, x, _, _ uint64) uint64 { return x &^ (1 << (k.Bits() - 1)) }},
	FSqrt:      {"fsqrt", 1, onFloats, 0, unaryFloat(math.Sqrt)},
	FFloor:     {"ffloor", 1, onFloats, 0, unaryFloat(math.Floor)},
	FCeil:      {"fceil", 1, onFloats, 0, unaryFloat(math.Ceil)},
	FTrunc:     {"ftrunc", 1, onFloats, 0, unaryFloat(math.Trunc)},
	FRoundEven: {"froundeven", 1, onFloats, 0, unaryFloat(math.RoundToEven)},

	FInverse:     {"finverse", 1, onFloats, 0, unaryFloat(func(x float64) float64 { return 1 / x })},
	FInverseRoot: {"finverseroot", 1, onFloats, 0, unaryFloat(func(x float64) float64 { return 1 / math.Sqrt(x) })},

	DivWide: {"divwide", 3, onInts, 0, func(k, _ Kind, hi, lo, y uint64) uint64 { return divideWide(k, hi, lo, y)[0] }},
	RemWide: {"remwide", 3, onInts, 0, func(k, _ Kind, hi, lo, y uint64) uint64 { return divideWide(k, hi, lo, y)[1] }},

	Eq:     {"eq", 2, compares, commutes, test(func(_ Kind, x, y uint64) bool { return x == y })},
	Ne:     {"ne", 2, compares, commutes, test(func(_ Kind, x, y uint64) bool { return x != y })},
	LtS:    {"lts", 2, compares, 0, test(func(k Kind, x, y uint64) bool { return k.Signed(x) < k.Signed(y) })},
	LeS:    {"les", 2, compares, 0, test(func(k Kind, x, y uint64) bool { return k.Signed(x) <= k.Signed(y) })},
	LtU:    {"ltu", 2, compares, 0, test(func(_ Kind, x, y uint64) bool { return x < y })},
	LeU:    {"leu", 2, compares, 0, test(func(_ Kind, x, y uint64) bool { return x <= y })},
	FEq:    {"feq", 2, compares, commutes, test(func(k Kind, x, y uint64) bool { return k.Float(x) == k.Float(y) })},
	FNe:    {"fne", 2, compares, commutes, test(func(k Kind, x, y uint64) bool { return k.Float(x) != k.Float(y) })},
	FLt:    {"flt", 2, compares, 0, test(func(k Kind, x, y uint64) bool { return k.Float(x) < k.Float(y) })},
	FLe:    {"fle", 2, compares, 0, test(func(k Kind, x, y uint64) bool { return k.Float(x) <= k.Float(y) })},
	Select: {"select", 3, special, 0, func(_, _ Kind, cond, x, y uint64) uint64 { return pick(cond != 0, x, y) }},

	SExt:     {"sext", 1, converts, 0, signExtend},
	ZExt:     {"zext", 1, converts, 0, unsigned(func(x, _ uint64) uint64 { return x })},
	Trunc:    {"trunc", 1, converts, 0, unsigned(func(x, _ uint64) uint64 { return x })},
	NarrowS:  {"narrows", 1, converts, 0, narrowSigned},
	NarrowU:  {"narrowu", 1, converts, 0, narrowUnsigned},
	SToF:     {"stof", 1, converts, 0, func(k, to Kind, x, _, _ uint64) uint64 { return intToFloat(to, k.Signed(x)) }},
	UToF:     {"utof", 1, converts, 0, func(_, to Kind, x, _, _ uint64) uint64 { return intToFloat(to, x) }},
	FToS:     {"ftos", 1, converts, 0, truncateOrLeast},
	FToU:     {"ftou", 1, converts, 0, truncateWrapping},
	FToSSat:  {"ftossat", 1, converts, 0, floatToSigned},
	FToUSat:  {"ftousat", 1, converts, 0, floatToUnsigned},
	FToF:     {"ftof", 1, converts, 0, func(k, to Kind, x, _, _ uint64) uint64 { return to.FloatBits(k.Float(x)) }},
	F16ToF32: {"f16tof32", 1, converts, 0, halfToSingle},
	F32ToF16: {"f32tof16", 1, converts, 0, singleToHalf},

	Bitcast:      {name: "bitcast", args: 1},
	Splat:        {name: "splat", args: 1},
	Extract:      {name: "extract", args: 1},
	Insert:       {name: "insert", args: 2},
	Shuffle:      {name: "shuffle", args: -1},
	Permute:      {name: "permute", args: -1},
	Lookup:       {name: "lookup", args: -1},
	Compress:     {name: "compress", args: 2},
	Expand:       {name: "expand", args: 2},
	Reduce:       {name: "reduce", args: 1},
	DotAdd:       {name: "dotadd", args: 3},
	DotBF16:      {name: "dotbf16", args: 3},
	SumAbsDiff:   {name: "sumabsdiff", args: 2},
	MultiShift:   {name: "multishift", args: 2},
	MaskAny:      {name: "maskany", args: 1},
	MaskAll:      {name: "maskall", args: 1},
	MaskBits:     {name: "maskbits", args: 1},
	MaskFromBits: {name: "maskfrombits", args: 1},
	Active:       {name: "active", args: 2},
	Native:       {name: "native", args: -1},

	CarrylessMul:      {name: "carrylessmul", args: 2},
	CarrylessMulBytes: {name: "carrylessmulbytes", args: 2},
	GFMul:             {name: "gfmul", args: 2, flags: commutes},
	GFInverse:         {name: "gfinverse", args: 1},
	GFAffine:          {name: "gfaffine", args: 2},

	Alloca:  {name: "alloca", flags: pinned},
	Data:    {name: "data"},
	Span:    {name: "span", args: 3},
	PtrAdd:  {name: "ptradd", args: 2},
	PtrDiff: {name: "ptrdiff", args: 2},
	Addr:    {name: "addr", args: 1},

	Restrict:   {name: "restrict", args: 2},
	AliasScope: {name: "aliasscope", flags: pinned},

	Load:          {name: "load", args: 2, flags: reads},
	Store:         {name: "store", args: 3, flags: writes},
	LoadMasked:    {name: "loadmasked", args: 3, flags: reads},
	StoreMasked:   {name: "storemasked", args: 4, flags: writes},
	StoreCompress: {name: "storecompress", args: 4, flags: writes},
	Gather:        {name: "gather", args: 4, flags: reads},
	Scatter:       {name: "scatter", args: 5, flags: writes},
	Prefetch:      {name: "prefetch", args: 2, flags: effect},
	Atomic:        {name: "atomic", args: -1, flags: reads | writes},

	If:   {name: "if", args: 1, flags: pinned},
	For:  {name: "for", args: -1, flags: pinned},
	Loop: {name: "loop", args: -1, flags: pinned},
	Exit: {name: "exit", args: -1, flags: pinned},
	Map:  {name: "map", args: -1, flags: pinned},

	Check:    {name: "check", args: -1, flags: effect},
	Implied:  {name: "implied", args: 3, flags: effect},
	Precheck: {name: "precheck", args: 3, flags: effect},
	Panic:    {name: "panic", args: 2, flags: effect},
	Poll:     {name: "poll", args: 1, flags: effect},

	LocalID:     {name: "localid"},
	BoxField:    {name: "boxfield"},
	ArenaOffset: {name: "arenaoffset"},
	Barrier:     {name: "barrier", flags: effect},
	Collective:  {name: "collective", args: -1, flags: effect},
}

func (op Op) String() string { return table[op].name }

// Arity returns the number of arguments, or -1 if it varies.
func (op Op) Arity() int { return table[op].args }

// Commutes reports whether the two operands may be swapped.
func (op Op) Commutes() bool { return table[op].flags&commutes != 0 }

// Lanewise reports whether each lane of the result depends on the same lane of the operands alone.
func (op Op) Lanewise() bool { return table[op].lane != nil }

// Lane returns the meaning of an operation that is Lanewise, or nil.
func (op Op) Lane() LaneFunc { return table[op].lane }

// IsCompare reports whether op is a comparison.
func (op Op) IsCompare() bool { return table[op].class == compares }

// IsConvert reports whether op changes the kind of each lane.
func (op Op) IsConvert() bool { return table[op].class == converts }

// IsDivision reports whether op is an integer division or remainder.
func (op Op) IsDivision() bool { return op >= DivS && op <= RemU }

// Reads reports whether op reads memory.
func (op Op) Reads() bool { return table[op].flags&reads != 0 }

// Writes reports whether op writes memory.
func (op Op) Writes() bool { return table[op].flags&writes != 0 }

// HasEffect reports whether op itself, its regions apart, matters even when it is unused.
func (op Op) HasEffect() bool { return table[op].flags&(writes|effect) != 0 }

// IsPure reports whether v may be computed anywhere that its arguments are known.
func (v *Value) IsPure() bool {
	if v.Op.IsDivision() {
		return v.Args[1].Op == Const && !hasZero(v.Args[1].Table)
	}
	return table[v.Op].flags&^commutes == 0
}

var unsignedOps = map[Op]Op{DivS: DivU, RemS: RemU, ShrS: ShrU, MinS: MinU, MaxS: MaxU, LtS: LtU, LeS: LeU}

// Unsigned returns the operation that gives op's result on operands that are not negative, and whether there is one.
func (op Op) Unsigned() (Op, bool) {
	unsigned, ok := unsignedOps[op]
	return unsigned, ok
}

// Extension returns SExt or ZExt.
func Extension(signed bool) Op {
	if signed {
		return SExt
	}
	return ZExt
}

// divideWide returns a quotient and its remainder.
func divideWide(k Kind, hi, lo, y uint64) (results [2]uint64) {
	if hi < y {
		results[0], results[1] = bits.Div64(hi>>(64-k.Bits()), hi<<k.Bits()|lo, y)
	}
	return results
}
