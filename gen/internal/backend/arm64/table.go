package arm64

// layout is how a family of vector instructions is written and encoded.
//
// In a syntax, D, N and M are the registers in order, and I and J the immediates. T is the arrangement,
// W the one with lanes twice as wide, and E the letter of its lanes. R is w or x, as suits the lanes.
// L is a list of consecutive registers.
type layout struct {
	syntax string
	fields func(w word) uint32 // all but Q and the registers
	halves bool                // it works on half a register, and takes a 2 for the upper one
}

func sizeField(w word) uint32      { return w.size << 22 }
func floatField(w word) uint32     { return w.size & 1 << 22 }
func noField(word) uint32          { return 0 }
func rightShift(w word) uint32     { return (16<<w.size - w.imm[0]) << 16 }
func leftShift(w word) uint32      { return (8<<w.size + w.imm[0]) << 16 }
func laneField(w word) uint32      { return (w.imm[0]<<1 | 1) << w.size << 16 }
func structureField(w word) uint32 { return w.size << 10 }
func precisionField(w word) uint32 { return (w.size - 1) << 22 }

var (
	same          = layout{syntax: "vD.T, vN.T, vM.T", fields: sizeField}
	sameFloat     = layout{syntax: same.syntax, fields: floatField}
	unary         = layout{syntax: "vD.T, vN.T", fields: sizeField}
	unaryFloat    = layout{syntax: unary.syntax, fields: floatField}
	across        = layout{syntax: "ED, vN.T", fields: sizeField}
	acrossFloat   = layout{syntax: across.syntax, fields: floatField}
	pairsLong     = layout{syntax: "vD.W, vN.T", fields: sizeField}
	fours         = layout{syntax: "vD.4s, vN.T, vM.T", fields: noField}
	long          = layout{"vD.W, vN.T, vM.T", sizeField, true}
	wide          = layout{"vD.W, vN.W, vM.T", sizeField, true}
	extension     = layout{pairsLong.syntax, leftShift, true}
	narrowing     = layout{"vD.T, vN.W", sizeField, true}
	shiftedRight  = layout{syntax: "vD.T, vN.T, #I", fields: rightShift}
	shiftedNarrow = layout{"vD.T, vN.W, #I", rightShift, true}
	shiftedLong   = layout{"vD.W, vN.T, #I", leftShift, true}
	interleaved   = layout{syntax: "L, [xN]", fields: structureField}
	indexed       = layout{syntax: "qD, [xN,xM]", fields: noField}
	lookup        = layout{syntax: "vD.T, L, vM.T", fields: func(w word) uint32 { return (w.listed - 1) << 13 }}
	byElement     = layout{syntax: "vD.T, vN.T, vM.E[I]", fields: func(w word) uint32 {
		lane := w.imm[0] << (w.size & 1)
		return floatField(w) | lane>>1<<11 | lane&1<<21
	}}
)

type encoding struct {
	bits uint32
	layout
}

// encodings holds the vector instructions, by ARM's mnemonic. What follows a slash tells forms apart.
var encodings = map[string]encoding{
	"add": {0x0e208400, same}, "sub": {0x2e208400, same}, "addp": {0x0e20bc00, same},
	"mul": {0x0e209c00, same}, "mla": {0x0e209400, same}, "mls": {0x2e209400, same},
	"sqadd": {0x0e200c00, same}, "uqadd": {0x2e200c00, same}, "sqsub": {0x0e202c00, same}, "uqsub": {0x2e202c00, same},
	"smax": {0x0e206400, same}, "umax": {0x2e206400, same}, "smin": {0x0e206c00, same}, "umin": {0x2e206c00, same},
	"sabd": {0x0e207400, same}, "uabd": {0x2e207400, same}, "srhadd": {0x0e201400, same}, "urhadd": {0x2e201400, same},
	"umaxp": {0x2e20a400, same}, "uminp": {0x2e20ac00, same}, "sshl": {0x0e204400, same}, "ushl": {0x2e204400, same},
	"cmeq": {0x2e208c00, same}, "cmtst": {0x0e208c00, same},
	"cmgt": {0x0e203400, same}, "cmhi": {0x2e203400, same}, "cmge": {0x0e203c00, same}, "cmhs": {0x2e203c00, same},
	"abs": {0x0e20b800, unary}, "neg": {0x2e20b800, unary}, "clz": {0x2e204800, unary},

	// These take bytes only.
	"and": {0x0e201c00, same}, "bic": {0x0e601c00, same}, "orr": {0x0ea01c00, same}, "orn": {0x0ee01c00, same},
	"eor": {0x2e201c00, same}, "bsl": {0x2e601c00, same}, "bit": {0x2ea01c00, same}, "bif": {0x2ee01c00, same},
	"mvn": {0x2e205800, unary}, "cnt": {0x0e205800, unary}, "rbit": {0x2e605800, unary},
	"tbl": {0x0e000000, lookup}, "tbx": {0x0e001000, lookup},
	"ext": {0x2e000000, layout{syntax: "vD.T, vN.T, vM.T, #I", fields: func(w word) uint32 { return w.imm[0] << 11 }}},

	// These are beyond ARMv8.
	"sdot": {0x0e809400, fours}, "udot": {0x2e809400, fours}, "usdot": {0x0e809c00, fours},

	"fadd": {0x0e20d400, sameFloat}, "fsub": {0x0ea0d400, sameFloat}, "fmul": {0x2e20dc00, sameFloat}, "fdiv": {0x2e20fc00, sameFloat},
	"fmax": {0x0e20f400, sameFloat}, "fmin": {0x0ea0f400, sameFloat}, "fmla": {0x0e20cc00, sameFloat}, "fmls": {0x0ea0cc00, sameFloat},
	"fcmeq": {0x0e20e400, sameFloat}, "fcmge": {0x2e20e400, sameFloat}, "fcmgt": {0x2ea0e400, sameFloat}, "fabd": {0x2ea0d400, sameFloat},
	"fmaxnm": {0x0e20c400, sameFloat}, "fminnm": {0x0ea0c400, sameFloat},
	"fmla/lane": {0x0f801000, byElement}, "fmls/lane": {0x0f805000, byElement}, "fmul/lane": {0x0f809000, byElement},
	"fabs": {0x0ea0f800, unaryFloat}, "fneg": {0x2ea0f800, unaryFloat}, "fsqrt": {0x2ea1f800, unaryFloat},
	"frintn": {0x0e218800, unaryFloat}, "frintm": {0x0e219800, unaryFloat}, "frintp": {0x0ea18800, unaryFloat}, "frintz": {0x0ea19800, unaryFloat},
	"fcvtzs": {0x0ea1b800, unaryFloat}, "fcvtzu": {0x2ea1b800, unaryFloat}, "scvtf": {0x0e21d800, unaryFloat}, "ucvtf": {0x2e21d800, unaryFloat},
	"fcvtl": {0x0e217800, layout{extension.syntax, precisionField, true}},
	"fcvtn": {0x0e216800, layout{narrowing.syntax, precisionField, true}},

	"addv": {0x0e31b800, across}, "smaxv": {0x0e30a800, across}, "umaxv": {0x2e30a800, across},
	"sminv": {0x0e31a800, across}, "uminv": {0x2e31a800, across}, "fmaxv": {0x2e30f800, acrossFloat}, "fminv": {0x2eb0f800, acrossFloat},
	"saddlp": {0x0e202800, pairsLong}, "uaddlp": {0x2e202800, pairsLong}, "sadalp": {0x0e206800, pairsLong}, "uadalp": {0x2e206800, pairsLong},

	"saddl": {0x0e200000, long}, "uaddl": {0x2e200000, long}, "ssubl": {0x0e202000, long}, "usubl": {0x2e202000, long},
	"saddw": {0x0e201000, wide}, "uaddw": {0x2e201000, wide}, "ssubw": {0x0e203000, wide}, "usubw": {0x2e203000, wide},
	"smlal": {0x0e208000, long}, "umlal": {0x2e208000, long}, "smlsl": {0x0e20a000, long}, "umlsl": {0x2e20a000, long},
	"smull": {0x0e20c000, long}, "umull": {0x2e20c000, long}, "sabdl": {0x0e207000, long}, "uabdl": {0x2e207000, long},
	"pmull": {0x0e20e000, long}, "pmull/quad": {0x0e20e000, layout{"vD.1q, vN.T, vM.T", sizeField, true}},
	"sxtl": {0x0f00a400, extension}, "uxtl": {0x2f00a400, extension}, "sshll": {0x0f00a400, shiftedLong}, "ushll": {0x2f00a400, shiftedLong},
	"xtn": {0x0e212800, narrowing}, "sqxtn": {0x0e214800, narrowing}, "sqxtun": {0x2e212800, narrowing},
	"shrn": {0x0f008400, shiftedNarrow}, "sqshrn": {0x0f009400, shiftedNarrow}, "sqshrun": {0x2f008400, shiftedNarrow},
	"addhn": {0x0e204000, layout{"vD.T, vN.W, vM.W", sizeField, true}},

	"sshr": {0x0f000400, shiftedRight}, "ushr": {0x2f000400, shiftedRight}, "sri": {0x2f004400, shiftedRight},
	"ssra": {0x0f001400, shiftedRight}, "usra": {0x2f001400, shiftedRight},
	"shl": {0x0f005400, layout{syntax: shiftedRight.syntax, fields: leftShift}},

	"uzp1": {0x0e001800, same}, "uzp2": {0x0e005800, same}, "zip1": {0x0e003800, same}, "zip2": {0x0e007800, same},
	"trn1": {0x0e002800, same}, "trn2": {0x0e006800, same},
	"rev16": {0x0e201800, unary}, "rev32": {0x2e200800, unary}, "rev64": {0x0e200800, unary},

	"dup/lane":    {0x0e000400, layout{syntax: "vD.T, vN.E[I]", fields: laneField}},
	"dup/general": {0x0e000c00, layout{syntax: "vD.T, RN", fields: laneField}},
	"mov/general": {0x4e001c00, layout{syntax: "vD.E[I], RN", fields: laneField}},
	"mov/lane":    {0x6e000400, layout{syntax: "vD.E[I], vN.E[J]", fields: func(w word) uint32 { return laneField(w) | w.imm[1]<<w.size<<11 }}},
	"mov/out":     {0x0e003c00, layout{syntax: "RD, vN.E[I]", fields: laneField}},
	"umov":        {0x0e003c00, layout{syntax: "wD, vN.E[I]", fields: laneField}},
	"smov":        {0x4e002c00, layout{syntax: "xD, vN.E[I]", fields: laneField}},

	"ld2": {0x0c408000, interleaved}, "ld3": {0x0c404000, interleaved}, "ld4": {0x0c400000, interleaved}, "ld1r": {0x0d40c000, interleaved},
	"st2": {0x0c008000, interleaved}, "st3": {0x0c004000, interleaved}, "st4": {0x0c000000, interleaved},
	"ldr": {0x3ce06800, indexed}, "str": {0x3ca06800, indexed},
}
