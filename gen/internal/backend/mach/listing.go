package mach

import (
	"fmt"
	"go/token"
	"slices"
)

// Printer writes a back end's text.
type Printer interface {
	// Instr prints anything but a Jump, a Branch or a Poll. Rest is what follows it in its block.
	Instr(in *Instr, rest []*Instr)
	// Jump goes to a label.
	Jump(label string)
	// Branch goes to a label if cond, which is in.Cond or its opposite, holds.
	Branch(in *Instr, cond Cond, label string)
	// Poll spends fuel, and goes to a label if none is left.
	Poll(in *Instr, label string)
	// DeadCall prints a call that never runs.
	DeadCall()
	Label(name string)
	Align()
	Comment(text string)
}

type listing struct {
	Printer
	line    func(token.Pos) string
	quoted  map[string]bool
	inLoop  map[string]bool // the source lines that are to be quoted in a main loop
	printed map[*Block]bool
	labels  map[*Block]string
	stubs   [][]*Instr
	hasLoop bool
}

// Print lays out f, whose registers are allocated, and prints it. Line may be nil.
func (f *Func) Print(p Printer, line func(token.Pos) string) {
	blocks := f.Layout()
	l := &listing{Printer: p, line: line, quoted: map[string]bool{}, inLoop: map[string]bool{}, printed: map[*Block]bool{}, labels: map[*Block]string{}}
	l.hasLoop = slices.ContainsFunc(blocks, isInMainLoop)
	targets := map[*Block]bool{}
	next := func(i int) *Block { return slices.Concat(blocks[i+1:min(i+2, len(blocks))], []*Block{nil})[0] }
	for i, block := range blocks {
		for _, succ := range block.Succs {
			targets[succ] = targets[succ] || succ != next(i)
		}
	}
	for _, block := range blocks {
		if targets[block] {
			l.labels[block] = fmt.Sprint("l", len(l.labels)+1)
		}
		if isInMainLoop(block) {
			for _, in := range block.Instrs {
				l.inLoop[l.source(in, block)] = true
			}
		}
	}
	for i, block := range blocks {
		l.block(block, next(i))
	}
	for i, stub := range l.stubs {
		p.Label(fmt.Sprint("yield", i+1))
		PrintAll(p, stub)
		p.Jump(fmt.Sprint("resume", i+1))
	}
	if len(l.stubs) == 0 && !slices.ContainsFunc(blocks, func(b *Block) bool { return b.Last().Op == Panic }) {
		p.Comment("Never runs. The assembler leaves out the stack check of a function without a call.")
		p.DeadCall()
	}
}

// PrintAll prints instructions that do not branch.
func PrintAll(p Printer, instrs []*Instr) {
	for i, in := range instrs {
		p.Instr(in, instrs[i+1:])
	}
}

func (l *listing) block(block, next *Block) {
	l.printed[block] = true
	if block.Align {
		l.Align()
	}
	if name, ok := l.labels[block]; ok {
		l.Label(name)
	}
	for i, in := range block.Instrs {
		l.comment(in, block)
		switch in.Op {
		case Jump:
			l.goTo(block.Succs[0], next)
		case Branch:
			cond, yes, no := in.Cond, block.Succs[0], block.Succs[1]
			if yes == next || no != next && l.printed[no] && !l.printed[yes] {
				cond, yes, no = cond.Not(), no, yes
			}
			if yes != no {
				l.Branch(in, cond, l.labels[yes])
			}
			l.goTo(no, next)
		case Poll:
			l.stubs = append(l.stubs, in.Stub)
			l.Poll(in, fmt.Sprint("yield", len(l.stubs)))
			l.Label(fmt.Sprint("resume", len(l.stubs)))
		default:
			l.Instr(in, block.Instrs[i+1:])
		}
	}
}

// isEntryCheck reports whether in belongs to a test outside all loops that only a rare path fails. Its source is not worth quoting.
func isEntryCheck(in *Instr, block *Block) bool {
	return block.Loop == nil && in.Pos == block.Last().Pos && slices.ContainsFunc(block.Succs, func(b *Block) bool { return b.Cold > 0 })
}

func (l *listing) goTo(to, next *Block) {
	if to != next {
		l.Jump(l.labels[to])
	}
}

// comment quotes a source line once, since scheduling interleaves lines: in a main loop if it has a part in one.
func (l *listing) comment(in *Instr, block *Block) {
	text := l.source(in, block)
	if text != "" && !l.quoted[text] && (isInMainLoop(block) || !l.inLoop[text]) {
		l.quoted[text] = true
		l.Comment(text)
	}
}

// source returns the line that in was made from, if that is worth quoting.
func (l *listing) source(in *Instr, block *Block) string {
	if block.Loop == nil && l.hasLoop { // what is hoisted or sunk there comes from scattered lines
		return ""
	}
	if l.line == nil || !in.Pos.IsValid() || block.Cold > 0 || in.Op == Jump || in.Op == Move || isEntryCheck(in, block) {
		return ""
	}
	return l.line(in.Pos)
}

func isInMainLoop(b *Block) bool {
	return b.Loop != nil && b.Loop.Innermost && !b.Loop.Short && !b.Loop.Tail
}
