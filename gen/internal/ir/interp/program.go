package interp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Program is a function in the form that runs: each lane of each value has a slot in an array of registers.
// It keeps its registers from call to call, so it serves one goroutine at a time.
type Program struct {
	f       *ir.Func
	body    *block
	slots   []int32  // by Value.ID; 0 if there is none yet
	initial []uint64 // the registers, with the constants in place
	threads []*thread

	allocas int
	meets   bool // has a barrier or a collective
	marked  bool // has a marked loop
}

// zeroSlot always holds 0. After it comes a slot of garbage for each kind.
const zeroSlot = 0

func garbageSlot(k ir.Kind) int32 { return 1 + int32(k) }

// operand is the slots of a value.
type operand struct{ slot, count int32 }

type move struct{ to, from, count int32 }

// block is a region.
type block struct {
	instrs []instr
	steps  int64
	in     []move // from a loop's results, which hold the carried values between iterations
	out    []move // to the owner's results
}

// instr is an operation.
type instr struct {
	op       ir.Op
	from, to ir.Kind // of the first argument, and of the result or of what is stored
	poisons  bool    // its inactive lanes
	out      operand
	x, y, z  int32 // the slots of the first arguments; those that it lacks are x
	args     []operand
	lane     ir.LaneFunc
	picks    []int32 // for each lane of the result, the slot that it copies
	moves    []move  // to a loop's results
	blocks   []*block
	alloca   int // its number
	data     *Object
	*ir.Value
}

func (in *instr) last() operand { return in.args[len(in.args)-1] }

// Decode prepares f to be run.
func Decode(f *ir.Func) *Program {
	p := &Program{f: f, slots: make([]int32, f.NumValues()), initial: []uint64{zeroSlot: 0}}
	for k := ir.Void; k <= ir.Ptr; k++ {
		p.initial = append(p.initial, k.Wrap(0xa5a5a5a5a5a5a5a5))
	}
	for _, param := range f.Body.Params {
		p.operandOf(param)
	}
	p.body = p.decode(f.Body, nil)
	return p
}

func (p *Program) operandOf(v *ir.Value) operand {
	count := v.Type.Count()
	if v.Type.Kind == ir.Ptr {
		count = pointerSlots
	}
	if p.slots[v.ID] == 0 {
		first := len(p.initial)
		p.slots[v.ID], p.initial = int32(first), slices.Grow(p.initial, count)[:first+count]
		if v.Op == ir.Const {
			copy(p.initial[first:], v.Table)
		}
	}
	return operand{p.slots[v.ID], int32(count)}
}

func (p *Program) movesOf(to, from []*ir.Value) []move {
	moves := make([]move, len(to))
	for i, v := range to {
		target := p.operandOf(v)
		moves[i] = move{target.slot, p.operandOf(from[i]).slot, target.count}
	}
	return moves
}

func (p *Program) decode(r *ir.Region, results []*ir.Value) *block {
	b := &block{instrs: make([]instr, 0, len(r.Ops)), steps: 1, out: p.movesOf(results, r.Out)}
	if r.Owner != nil && r.Owner.IsLoop() {
		b.in = p.movesOf(r.Params, results)
	}
	for _, v := range r.Ops {
		switch v.Op {
		case ir.Const:
			p.operandOf(v)
		case ir.Poll, ir.Prefetch, ir.Precheck:
		default:
			in := p.instrOf(v)
			b.instrs, b.steps = append(b.instrs, in), b.steps+in.steps()
		}
	}
	return b
}

func (in *instr) steps() int64 {
	lanes := in.Type.Lanes
	for _, arg := range in.Args {
		lanes = max(lanes, arg.Type.Lanes)
	}
	if in.op == ir.Extract {
		return 1
	}
	return int64(1 + lanes/lanesPerStep)
}

func (p *Program) instrOf(v *ir.Value) instr {
	in := instr{Value: v, op: v.Op, to: v.Accessed().Kind, lane: v.Op.Lane(), args: make([]operand, len(v.Args))}
	for i, arg := range v.Args {
		in.args[i] = p.operandOf(arg)
	}
	if n := len(in.args); n > 0 {
		in.from, in.x, in.y, in.z = v.Args[0].Type.Kind, in.args[0].slot, in.args[1%n].slot, in.args[2%n].slot
	}
	if v.Type.Kind != ir.Void {
		in.out = p.operandOf(v)
	}
	for _, r := range v.Regions {
		in.blocks = append(in.blocks, p.decode(r, v.Results))
	}
	switch v.Op {
	case ir.Active:
		in.op, in.lane = ir.And, ir.And.Lane()
	case ir.For:
		in.out, in.x = p.operandOf(v.Final), p.operandOf(v.Body().Index).slot
		in.moves, p.marked = p.movesOf(v.Results, v.Carried()), p.marked || v.Mode == ir.Marked && !v.Auto
	case ir.Loop:
		in.moves = p.movesOf(v.Results, v.Carried())
	case ir.Exit:
		in.moves = p.movesOf(v.Region.Owner.Results, v.Carried())
	case ir.Map:
		for _, param := range v.Body().Params {
			p.operandOf(param)
		}
	case ir.LoadMasked, ir.Gather:
		in.poisons = v.Args[len(v.Args)-1].HasActive()
	case ir.Splat, ir.Extract, ir.Insert, ir.Shuffle:
		in.picks = in.fixedPicks()
	case ir.Alloca:
		in.alloca = p.allocas
		p.allocas++
	case ir.Data:
		in.data = &Object{Bytes: ir.Pack(ir.I8, v.Table), ReadOnly: true, address: firstDataAddress + int64(v.ID)<<24}
	case ir.Barrier, ir.Collective:
		p.meets = true
	}
	return in
}

// fixedPicks returns the picks of an operation that always moves the same lanes.
func (in *instr) fixedPicks() []int32 {
	picks := make([]int32, in.out.count)
	for i := range picks {
		switch in.op {
		case ir.Splat, ir.Extract:
			picks[i] = in.x + int32(in.Aux)
		case ir.Insert:
			picks[i] = in.x + int32(i)
		case ir.Shuffle:
			picks[i] = in.shuffled(in.Table[i])
		}
	}
	if in.op == ir.Insert {
		picks[in.Aux] = in.y
	}
	return picks
}

func (in *instr) shuffled(pick uint64) int32 {
	if pick == ir.AnyLane {
		return garbageSlot(in.to)
	}
	for _, arg := range in.args {
		if pick < uint64(arg.count) {
			return arg.slot + int32(pick)
		}
		pick -= uint64(arg.count)
	}
	return zeroSlot
}
