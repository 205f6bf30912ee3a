package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// remembered is an earlier Load or Store of the new function whose memory has not changed since.
type remembered struct {
	alias.Access
	oldPtr *ir.Value
}

const (
	maxRemembered = 96 // keeps the pass linear
	// maxHeld is the bytes of stored vectors after which a vector is better loaded again than spilled.
	maxHeld = 256
)

func (m remembered) content() *ir.Value {
	if m.Op == ir.Store {
		return m.Args[2]
	}
	return m.Value
}

func (p *pass) load(old *ir.Value) {
	wanted := alias.AccessOf(&ir.Value{Op: ir.Load, Type: old.Type, Aux: old.Aux, Args: p.GetAll(old.Args)})
	if data := wanted.Args[0].Root(); data.Op == ir.Data && len(wanted.Offset.Terms) == 0 {
		if at := wanted.Offset.Const; at >= 0 && at <= int64(len(data.Table)-old.Type.Size()) {
			p.Set(old, p.Lanes(old.Type, ir.Unpack(old.Type, ir.Pack(ir.I8, data.Table[at:][:old.Type.Size()]))))
			return
		}
	}
	since := 0
	for _, m := range slices.Backward(p.memory) {
		if d, ok := m.Distance(wanted); ok && d == 0 && m.Accessed() == old.Type {
			p.Set(old, m.content())
			return
		}
		if m.Op == ir.Store && m.Accessed().IsVector() {
			since += m.Accessed().Size()
		}
		// A value in scratch memory is spilled already.
		if since >= maxHeld && old.Type.IsVector() && !alias.IsScratch(old.Args[0]) {
			break
		}
	}
	p.Copy(old)
	p.remember(old)
}

func (p *pass) remember(old *ir.Value) {
	recent := p.memory[max(0, len(p.memory)-maxRemembered):]
	p.memory = append(slices.Clip(recent), remembered{alias.AccessOf(p.Get(old)), old.Args[0]})
}

// track notes what the copy of old does to memory.
func (p *pass) track(old *ir.Value) {
	if !old.Op.HasEffect() {
		return
	}
	if v := p.Get(old); v.Op == ir.Store {
		written := alias.AccessOf(v)
		p.forget(func(m remembered) bool { return !m.Apart(written) })
		p.remember(old)
		return
	}
	p.forgetClobbered(old)
}

// forgetClobbered drops what old, or anything in its regions, may overwrite.
func (p *pass) forgetClobbered(old *ir.Value) {
	old.Has(func(v *ir.Value) bool {
		if v.Op.HasEffect() {
			p.forget(func(m remembered) bool { return alias.Clobbers(v, m.oldPtr) })
		}
		return len(p.memory) == 0
	})
}

func (p *pass) forget(stale func(remembered) bool) {
	if slices.ContainsFunc(p.memory, stale) {
		p.memory = slices.DeleteFunc(slices.Clone(p.memory), stale)
	}
}
