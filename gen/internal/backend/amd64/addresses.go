package amd64

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// On Intel's cores, a vector instruction that computes with memory takes two places in the pipeline if its address has an index.
// So where a loop has several at one base and index, those are added up first.
const (
	leastSharing = 4 // instructions
	// mostSums keeps general registers free in a loop over many slices.
	mostSums = 2
)

type indexedBase struct {
	base, index mach.Reg
	scale       int
}

// shareAddresses rewrites the blocks of f's loops. No sum lives across a Poll, where the stack may move.
func shareAddresses(f *mach.Func) {
	for _, block := range f.Blocks {
		if block.Loop == nil || block.Cold > 0 {
			continue
		}
		var instrs []*mach.Instr
		for rest := block.Instrs; len(rest) > 0; {
			end := 1 + slices.IndexFunc(rest, func(in *mach.Instr) bool { return in.Op == mach.Poll || in == block.Last() })
			instrs, rest = append(instrs, withSums(f, rest[:end])...), rest[end:]
		}
		block.Instrs = instrs
	}
}

func withSums(f *mach.Func, instrs []*mach.Instr) (out []*mach.Instr) {
	counts, sums := map[indexedBase]int{}, map[indexedBase]mach.Operand{}
	for _, in := range instrs {
		if at, key := indexedSource(f, in); at != nil {
			counts[key]++
		}
	}
	for _, in := range instrs {
		at, key := indexedSource(f, in)
		if _, has := sums[key]; !has && counts[key] >= leastSharing && len(sums) < mostSums {
			sums[key] = f.Whole(f.NewReg(mach.General, 8))
			start := mach.Through(f.Whole(key.base)).Indexed(f.Whole(key.index), key.scale)
			out = append(out, &mach.Instr{Op: "LEAQ", Pos: in.Pos, Operands: []mach.Operand{start, sums[key].As(mach.Def)}})
		}
		if sum, has := sums[key]; has {
			*at = mach.Through(sum).Plus(int(at.Imm)).Sized(at.Size)
		}
		out = append(out, in)
	}
	return out
}

// onlyMoves matches the vector instructions that do nothing to what they load.
var onlyMoves = regexp.MustCompile(`^V(MOV|P?BROADCAST|P?MASKMOV)`)

// indexedSource returns the indexed memory that a vector instruction computes with, or nil.
func indexedSource(f *mach.Func, in *mach.Instr) (*mach.Operand, indexedBase) {
	i := slices.IndexFunc(in.Operands, func(o mach.Operand) bool { return o.Kind == mach.Memory })
	if i < 0 || i == len(in.Operands)-1 || !strings.HasPrefix(in.Op, "V") || onlyMoves.MatchString(in.Op) {
		return nil, indexedBase{}
	}
	at := &in.Operands[i]
	if at.Area != mach.Based || at.Index == 0 || f.Regs[at.Index].Class != mach.General {
		return nil, indexedBase{}
	}
	return at, indexedBase{at.Reg, at.Index, at.Scale}
}
