package mach

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A switch arrives as a chain of tests. Once registers are allocated, a long chain becomes a binary search.
// Its blocks write nothing but flags, so each finds the same registers, and they may run in any order.

// The fewest tests that are searched, and the most that a leaf of the search makes one by one. A chain takes one jump,
// and a search one more for every other level, which costs as much as several tests that fail.
const (
	leastCases = 12
	leafCases  = 4
)

// caseTest describes a Branch on whether an integer equals a constant.
type caseTest struct {
	subject *ir.Value
	value   uint64
	match   int  // the successor if it does
	above   Cond // holds after the same comparison if the subject is greater, unsigned, unless value is 0
}

func (b *Builder) caseTestOf(cond *ir.Value) *caseTest {
	if cond.Op != ir.Eq && cond.Op != ir.Ne || !b.Recomputes(cond) || !cond.Args[0].Type.Kind.IsInt() {
		return nil
	}
	value, constant := cond.Args[1].Bits()
	if !constant || cond.Args[0].Op == ir.Const {
		return nil
	}
	test := &caseTest{subject: cond.Args[0], value: value, above: b.selector.Above()}
	if cond.Op == ir.Ne {
		test.match = 1
	}
	return test
}

// onlyTest returns the test that is all that b does, or nil.
func (b *Block) onlyTest() *caseTest {
	length := 2 // a comparison and its branch
	if len(b.Last().Operands) > 0 {
		length = 1 // the branch tests a register
	}
	if len(b.Instrs) != length || b.Cold > 0 || b.IsHeader() {
		return nil
	}
	if first := b.Instrs[0]; first.Op == Move || slices.ContainsFunc(first.Operands, func(o Operand) bool { return o.IsDef() }) {
		return nil
	}
	return b.Last().test
}

// caseChain returns the blocks from first on that compare one subject with different constants, and where they lead if none matches.
func caseChain(first *Block) (chain []*Block, otherwise *Block) {
	seen := map[uint64]bool{}
	for otherwise = first; ; {
		test := otherwise.onlyTest()
		if test == nil || test.subject != first.Last().test.subject || seen[test.value] || otherwise.Loop != first.Loop {
			return chain, otherwise
		}
		seen[test.value] = true
		chain, otherwise = append(chain, otherwise), otherwise.Succs[1-test.match]
	}
}

// searchCases replaces the long chains of tests in order.
func searchCases(order []*Block) []*Block {
	var out []*Block
	replaced := map[*Block]bool{}
	for _, block := range order {
		out = append(out, block)
		if replaced[block] {
			continue
		}
		chain, otherwise := caseChain(block)
		if len(chain) < leastCases {
			continue
		}
		for i, test := range chain {
			replaced[test], chain[i] = true, test.clone()
		}
		slices.SortFunc(chain, func(x, y *Block) int { return cmp.Compare(x.Last().test.value, y.Last().test.value) })
		tree := searchTree(chain, otherwise)
		block.Instrs, block.Succs = tree[0].Instrs, tree[0].Succs
		out = append(out, tree[1:]...)
	}
	return withoutUnreachable(out)
}

// searchTree links sorted tests into a binary search, and returns its blocks with the root first.
func searchTree(tests []*Block, otherwise *Block) []*Block {
	if len(tests) <= leafCases {
		for _, block := range slices.Backward(tests) {
			block.Succs[1-block.Last().test.match], otherwise = otherwise, block
		}
		return tests
	}
	half := (len(tests) + 1) / 2 // at least 2, so the pivot is not 0
	root := tests[half-1].clone()
	low, high := searchTree(tests[:half], otherwise), searchTree(tests[half:], otherwise)
	root.Instrs = []*Instr{root.Instrs[0], {Op: Branch, Cond: root.Last().test.above, Pos: root.Last().Pos}}
	root.Succs = []*Block{high[0], low[0]}
	return slices.Concat([]*Block{root}, low, high)
}
