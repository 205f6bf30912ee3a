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
	rowScaleField = int64(unsafe.Offsetof(gpuframe.Header{}.RowScale))
	arenasField   = int64(unsafe.Offsetof(gpuframe.Header{}.Private))
	serialField   = int64(unsafe.Offsetof(gpuframe.Header{}.Serial))
	stopField     = int64(unsafe.Offsetof(gpuframe.Header{}.Stop))
	reportField   = int64(unsafe.Offsetof(gpuframe.Header{}.Report))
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

func (p *printer) localID(d int64) string {
	if d == 0 {
		return p.special("tid", 0)
	}
	row := p.special("tid", 1)
	scaled := p.compute(ir.I32, "mul.lo.s32", row, p.header(i32, rowScaleField))
	z := p.compute(ir.I32, "shr.u32", scaled, strconv.Itoa(gpuframe.RowShift))
	if d == 2 {
		return z
	}
	return p.compute(ir.I32, "sub.s32", row, p.compute(ir.I32, "mul.lo.s32", z, p.header(i32, sizeField+8)))
}

func (p *printer) origin(d int64) string {
	return p.compute(ir.I64, "mad.wide.u32", p.special("ctaid", d), p.header(i32, sizeField+8*d), p.header(i64, originField+8*d))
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
		p.set(v, p.widen(v, 'u', p.header(i32, field)))
	case field < groupRangeField:
		p.set(v, p.compute(ir.I64, "mad.wide.u32", p.special("ctaid", (field-groupIDField)/8), "1", p.header(i64, field)))
	default:
		p.set(v, p.header(i64, field))
	}
}

// check branches out of line, where the failure is put in three registers for reportFault.
func (p *printer) check(v *ir.Value) {
	failed := p.label()
	p.jumpUnless(p.of(v.Args[0]), failed)
	fmt.Fprintf(&p.faults, "%s: mov.b64 %%site, %d; mov.b64 %%a, %s; mov.b64 %%b, %s; bra fault;\n",
		failed, v.Aux, p.of(v.Args[1]), p.of(v.Args[2]))
}

// reportFault ends a thread, which barriers then no longer wait for. A trap would end the whole context.
func (p *printer) reportFault() {
	p.locals.WriteString("\t.reg .b64 %site, %a, %b;\n")
	p.mark("fault")
	serial := p.header(i64, serialField)
	before := p.compute(ir.I64, "atom.global.exch.b64", home{base: p.header(ptr, stopField)}.operand(0), serial)
	p.emit("@" + p.compute(ir.Bool, "setp.eq.s64", before, serial) + " ret")
	fields := []string{serial, "%site", "%a", "%b"} // as in gpuframe.Fault
	for d := range int64(3) {
		fields = append(fields, p.compute(ir.I64, "mad.wide.u32", p.localID(d), "1", p.origin(d)))
	}
	report := home{base: p.header(ptr, reportField)}
	for i, field := range fields {
		p.emit("st.global.u64", report.operand(8*int64(i)), field)
	}
	p.emit("ret")
}

// poll ends the thread if its launch has failed or been cancelled.
func (p *printer) poll() {
	stop := p.compute(ir.I64, "ld.volatile.global.u64", home{base: p.header(ptr, stopField)}.operand(0))
	p.emit("@" + p.compute(ir.Bool, "setp.eq.s64", stop, p.header(i64, serialField)) + " ret")
}
