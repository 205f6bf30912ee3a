package ptx

import (
	"fmt"
	"strconv"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
)

// The offsets of the header's own fields.
const (
	arenasField     = int64(unsafe.Offsetof(gpuframe.Header{}.Private))
	serialField     = int64(unsafe.Offsetof(gpuframe.Header{}.Serial))
	stopField       = int64(unsafe.Offsetof(gpuframe.Header{}.Stop))
	firstGroupField = int64(unsafe.Offsetof(gpuframe.Header{}.FirstGroup))
	reportField     = int64(unsafe.Offsetof(gpuframe.Header{}.Report))
)

// wholeWarp names every lane; those that do not exist or have ended are not waited for.
const wholeWarp = "-1"

func (p *printer) header(t ir.Type, field int64) string {
	return p.read(t, home{space: "param", base: "header"}, field)[0]
}

// special reads dimension d of one of the registers that describe the grid.
func (p *printer) special(name string, d int64) string {
	return p.compute(ir.I32, "mov.u32", "%"+name+"."+"xyz"[d:d+1])
}

// sharedOffset lays out shared memory: static local memory, scratch memory, and the dynamic segment.
func (p *printer) sharedOffset(field int64) int64 {
	switch kernel := p.f.Kernel; field {
	case scratchField:
		return int64(kernel.LocalBytes)
	case dynamicField:
		return int64(gpuframe.Pad(kernel.LocalBytes+kernel.ScratchBytes, gpuframe.SharedAlign))
	}
	return 0
}

func (p *printer) itemOp(v *ir.Value) {
	switch v.Op {
	case ir.LocalID:
		p.set(v, p.widen(v, 'u', p.localID(v.Aux)))
	case ir.BoxField:
		p.boxField(v)
	case ir.ArenaOffset:
		p.set(v, p.compute(ir.I64, "mul.lo.s64", p.compute(ir.I64, "cvt.u64.u32", p.threadInGrid()), p.header(i64, strideField)))
	case ir.Collective:
		p.set(v, p.compute(ir.I32, "shfl.sync.idx.b32", p.of(v.Args[0]), p.low(v.Args[1]), strconv.Itoa(warp-1), wholeWarp))
	case ir.Barrier:
		if ir.Scope(v.Aux) == ir.SubGroup {
			p.emit("bar.warp.sync", wholeWarp)
		} else {
			p.emit("bar.sync", "0")
		}
	}
}

func size(d int64) string { return gpuframe.SizeRegister + strconv.FormatInt(d, 10) }

func (p *printer) localID(d int64) string {
	if d == 0 {
		return gpuframe.ColumnRegister
	}
	scaled := p.compute(ir.I32, "mul.lo.s32", gpuframe.RowRegister, gpuframe.RowScaleRegister)
	z := p.compute(ir.I32, "shr.u32", scaled, strconv.Itoa(gpuframe.RowShift))
	if d == 2 {
		return z
	}
	return p.compute(ir.I32, "sub.s32", gpuframe.RowRegister, p.compute(ir.I32, "mul.lo.s32", z, size(1)))
}

func (p *printer) origin(d int64) string {
	return p.compute(ir.I64, "mad.wide.u32", p.special("ctaid", d), size(d), p.header(i64, originField+8*d))
}

// threadInGrid numbers the threads of a grid. One that has arenas is small enough for a word.
func (p *printer) threadInGrid() string {
	id := p.special("ctaid", 2)
	for _, level := range []struct {
		name string
		d    int64
	}{{"ctaid", 1}, {"ctaid", 0}, {"tid", 1}, {"tid", 0}} {
		id = p.compute(ir.I32, "mad.lo.s32", id, p.special("n"+level.name, level.d), p.special(level.name, level.d))
	}
	return id
}

func (p *printer) boxField(v *ir.Value) {
	switch field := v.Aux; {
	case field == privateField:
		p.settle(v, home{space: "global", base: p.header(ptr, arenasField)})
	case v.Type == ptr:
		p.settle(v, home{"shared", "group", p.sharedOffset(field)})
	case field < sizeField:
		p.set(v, p.origin((field-originField)/8))
	case field < groupIDField:
		p.set(v, p.widen(v, 'u', size((field-sizeField)/8)))
	case field < groupRangeField:
		p.set(v, p.compute(ir.I64, "mad.wide.u32", p.special("ctaid", (field-groupIDField)/8), "1", p.header(i64, field)))
	default:
		p.set(v, p.header(i64, field))
	}
}

// failFunction ends a thread, which barriers then no longer wait for; a trap would end the whole context.
// The first thread of its launch to come here fills in the gpuframe.Fault.
//
// Checks call it rather than jump to it. Where paths join, the driver's compiler has the threads of a warp wait for
// each other, and the others may be at a barrier.
const failFunction = `.func fail(.reg .b64 %mark, .reg .b64 %stop, .reg .b64 %to, .reg .b64 %first, .reg .b64 %site, .reg .b64 %a, .reg .b64 %b)
{
	.reg .pred %late;
	.reg .b32 %id<5>;
	.reg .b64 %before;
	atom.global.exch.b64 %before, [%stop], %mark;
	setp.eq.s64 %late, %before, %mark;
	@%late exit;
	mov.u32 %id0, %ctaid.x; mov.u32 %id1, %ctaid.y; mov.u32 %id2, %ctaid.z; mov.u32 %id3, %tid.x; mov.u32 %id4, %tid.y;
	st.global.u64 [%to], %mark; st.global.u64 [%to+8], %site; st.global.u64 [%to+16], %a; st.global.u64 [%to+24], %b;
	st.global.u64 [%to+32], %first;
	st.global.v2.u32 [%to+40], {%id0, %id1}; st.global.v2.u32 [%to+48], {%id2, %id3}; st.global.u32 [%to+56], %id4;
	exit;
}
`

// prepareFaults reads the arguments that all calls of failFunction share.
func (p *printer) prepareFaults() {
	p.globals.WriteString(failFunction)
	for _, field := range []int64{serialField, stopField, reportField, firstGroupField} {
		p.failArgs += p.header(i64, field) + ", "
	}
}

// check branches out of line if it fails.
func (p *printer) check(v *ir.Value) {
	failed := p.label()
	p.jumpUnless(p.of(v.Args[0]), failed)
	fmt.Fprintf(&p.faults, "%s: call fail, (%s%d, %s, %s); ret;\n", failed, p.failArgs, v.Aux, p.of(v.Args[1]), p.of(v.Args[2]))
}

// poll ends the thread if its launch has failed or been cancelled.
func (p *printer) poll() {
	stop := p.compute(ir.I64, "ld.volatile.global.u64", home{base: p.header(ptr, stopField)}.operand(0))
	p.emit("@" + p.compute(ir.Bool, "setp.eq.s64", stop, p.header(i64, serialField)) + " ret")
}
