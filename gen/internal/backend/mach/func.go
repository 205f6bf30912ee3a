// Package mach is the machine form that the CPU back ends share: blocks of instructions over
// virtual registers, each written once. It lowers control flow, lays out blocks and frames, and
// keeps pointers valid across yields. A back end selects the instructions and prints them.
//
// Flags never live from one block to the next, and nothing that the allocator adds changes them.
package mach

import (
	"go/token"
	"iter"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
)

// The operations that every back end prints. All others are its own mnemonics.
const (
	Move   = "move"   // (from, to) of any kinds but memory to memory
	Jump   = "jump"   // (arguments...) to Succs[0]
	Branch = "branch" // to Succs[0] if Cond holds, else to Succs[1]
	Return = "return"
	Panic  = "panic" // (site, a, b) of any kinds: calls the panic function
	Poll   = "poll"  // (cost, tied fuel) subtracts, and runs Stub if the result is negative
	Yield  = "yield" // calls a keeper, which calls the yield function with the Outgoing area
	// Detach is (root, place), not both in memory: it subtracts root from place. Attach adds it. They occur in stubs.
	Detach = "detach"
	Attach = "attach"
	// OpenFrame and CloseFrame enclose a stub that may use a Late frame.
	OpenFrame  = "open"
	CloseFrame = "close"

	keepRoot = "root" // (pointer) becomes a Move to the pointer's home if a yield needs that
)

// Cond is a back end's branch condition. Those that differ in the lowest bit are opposites.
type Cond uint8

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Instr is one instruction.
type Instr struct {
	Op       string
	Operands []Operand
	Cond     Cond
	Pos      token.Pos
	Rigid    bool // its flags are read, so no variant may stand in for it

	Held  []Held   // of a Poll: what is live after it, as the allocator reports
	Stub  []*Instr // of a Poll
	Keeps Keeping  // of a Yield

	test  *caseTest // of a Branch, or nil
	group int       // instructions that were selected together are dropped together
}

// Held says where a value is during a Poll. It may be in both places.
type Held struct {
	Value Reg
	In    Reg     // a physical register, or 0
	Slot  Operand // set only for pointers
}

// NewMove returns a Move.
func NewMove(from, to Operand) *Instr { return &Instr{Op: Move, Operands: []Operand{from, to}} }

// Inputs yields each register that in reads, with the index of its operand.
func (in *Instr) Inputs() iter.Seq2[int, Reg] {
	return func(yield func(int, Reg) bool) {
		for i := range in.Operands {
			for _, r := range in.Operands[i].Inputs() {
				if r != 0 && !yield(i, r) {
					return
				}
			}
		}
	}
}

// Reordered returns in under another name, with its first inputs in the given order, or nil if they cannot move.
func (in *Instr) Reordered(name string, order ...int) *Instr {
	variant := *in
	variant.Op, variant.Operands = name, slices.Clone(in.Operands)
	for i, from := range order {
		source, to := in.Operands[from], &variant.Operands[i]
		isDestination := to.Kind == Memory && i == len(in.Operands)-1
		switch {
		case source.Fixed != 0, to.IsTied() && source.Kind != Register, isDestination:
			return nil
		case to.IsTied():
			to.From, to.Load = source.Inputs()[0], source.Load
		case source.IsTied():
			*to = In(source.From, source.Size)
			to.Load = source.Load
		default:
			*to = source
		}
	}
	return &variant
}

// Block is a run of instructions that ends in a Jump, Branch, Return or Panic.
// Each successor of a Branch has no other predecessor and no parameters.
type Block struct {
	Index        int // in Func.Blocks
	Params       []Reg
	Instrs       []*Instr
	Preds, Succs []*Block

	Loop   *Loop   // the innermost one around it, or nil
	Weight float64 // about how often it runs
	Cold   int     // the number of cold regions around it
	Aside  bool    // holds only the moves of an edge, so it need not be in line
	Align  bool    // the top of an innermost loop; set by Layout
}

// Last returns the instruction that ends b.
func (b *Block) Last() *Instr { return b.Instrs[len(b.Instrs)-1] }

// IsHeader reports whether b starts a loop. Its first predecessor is then the only one outside the loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// Loop is the blocks from Header to End.
type Loop struct {
	Parent      *Loop
	Header, End *Block
	Pos         token.Pos
	Innermost   bool // has no loop in it but cold ones
	Short       bool
	Scalar      bool // a loop of the source that has no vectors
	Exits       bool // it may end on its data, and so after very few iterations
	Tail        bool // mostly short, so padding it to an alignment costs more than it gains
}

func (l *Loop) isInnerSearch() bool { return l.Scalar && l.Exits && l.Parent != nil }

// Contains reports whether b is in l or in a loop nested in it.
func (l *Loop) Contains(b *Block) bool { return l.Header.Index <= b.Index && b.Index <= l.End.Index }

// RegInfo describes a virtual register.
type RegInfo struct {
	Class Class
	Size  int // bytes: 8, or 16 and up for the Vector class
	// Home, if set, is where the value can be had at any time. No instruction defines such a register.
	Home Operand
	Root Reg // of a pointer: the one that it is derived from, or itself
	Bits int // of a general register: all bits from this one up are 0
}

// Func is a function. Until Layout, every block follows its predecessors but for the back edges of loops.
type Func struct {
	Blocks []*Block
	Regs   []RegInfo
	Pool   map[string][]byte
	Frame  Frame
	// Unrolls asks Layout to unroll small loops.
	Unrolls bool
	// Keeps is the keepers that have been printed, and what each must keep.
	Keeps map[target.Keeper]target.Registers
}

// Sites returns that of each Panic.
func (f *Func) Sites() (sites []int) {
	for _, block := range f.Blocks {
		if in := block.Last(); in.Op == Panic {
			sites = append(sites, int(in.Operands[0].Imm))
		}
	}
	return sites
}

// NewReg adds a virtual register that holds at least size bytes.
func (f *Func) NewReg(c Class, size int) Reg {
	f.Regs = append(f.Regs, RegInfo{Class: c, Size: registerSize(c, size), Bits: 64})
	return Reg(len(f.Regs) - 1)
}

func registerSize(c Class, size int) int {
	if c != Vector {
		return 8
	}
	n := 16
	for n < size {
		n *= 2
	}
	return n
}

// Whole returns a use of all of the virtual register r.
func (f *Func) Whole(r Reg) Operand { return In(r, f.Regs[r].Size) }
