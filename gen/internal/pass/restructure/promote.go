package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Scalar promotion keeps an element whose address the loop does not change in a register:
//
//	for j := range x { w[i] += x[j] }   becomes   t := w[i]; for j := range x { t += x[j] }; w[i] = t
//
// The register is an Alloca, which simplify turns into a carried value.

// promoted is the accesses of one such element.
type promoted struct {
	accesses []*ir.Value
	certain  bool // every iteration stores it

	cell, dirty *ir.Value
}

func promote(_ *draft, n *deps.Nest, loop *ir.Value) rewrite {
	body := loop.Body()
	accesses, invariant := n.In(body), invariantsOf(n, loop)
	// A panic must find the element in memory, so then the stores stay and only the loads go.
	writesThrough := body.Has(ir.Check.Is)
	elements := map[*ir.Value]*promoted{}
	var all []*promoted
	for _, store := range accesses {
		if !store.Op.Writes() || elements[store.Value] != nil || !ir.All(store.Args[:2], invariant) {
			continue
		}
		p := promotedOf(store, accesses, loop)
		if p == nil || writesThrough && !slices.ContainsFunc(p.accesses, ir.Load.Is) || ir.All(p.accesses, isLast) {
			continue
		}
		all = append(all, p)
		for _, v := range p.accesses {
			elements[v] = p
		}
	}
	if len(all) == 0 {
		return nil
	}
	return func(c *ir.Copier) {
		ifEntered(c, loop, func() {
			hoistInvariants(c, body, invariant)
			for _, p := range all {
				p.start(c)
			}
			copyWith(c, loop, ir.Promoted, func(old *ir.Value) bool {
				p := elements[old]
				if p != nil {
					p.access(c, old, writesThrough)
				}
				return invariant(old) || p != nil
			})
			for _, p := range all {
				if !writesThrough {
					p.finish(c)
				}
			}
		})
	}
}

// isLast reports whether an access lies in a branch on whose condition the loop then exits, so that it is made only once.
func isLast(access *ir.Value) bool {
	branch := access.Region.Owner
	if branch.Op != ir.If || access.Region != branch.Regions[0] || branch.Region.Role != ir.Repeat {
		return false
	}
	return slices.ContainsFunc(branch.Region.Owner.Exits(), func(exit *ir.Value) bool { return exit.Cond() == branch.Cond() })
}

// promotedOf returns nil unless every access is of just the element of store or of none of it, and one is safe anywhere.
func promotedOf(store *deps.Access, accesses []*deps.Access, loop *ir.Value) *promoted {
	p, element := &promoted{}, alias.AccessOf(store.Value)
	for _, a := range accesses {
		other := alias.AccessOf(a.Value)
		distance, known := element.Distance(other)
		switch {
		case known && distance == 0 && a.Accessed() == store.Accessed():
			p.accesses = append(p.accesses, a.Value)
			p.certain = p.certain || a.Op.Writes() && a.Region == loop.Body() && len(loop.Exits()) == 0
		case !element.Apart(other):
			return nil
		}
	}
	if !isSpeculable(store.Value, loop) {
		return nil
	}
	p.accesses = slices.Insert(p.accesses, 0, store.Value)
	return p
}

func (p *promoted) address(c *ir.Copier) (ptr, offset *ir.Value) {
	return c.Get(p.accesses[0].Args[0]), c.Get(p.accesses[0].Args[1])
}

func (p *promoted) start(c *ir.Copier) {
	t := p.accesses[0].Accessed()
	ptr, offset := p.address(c)
	p.cell, p.dirty = newCell(c, c.Load(t, ptr, offset)), newCell(c, c.Bool(p.certain))
}

func (p *promoted) access(c *ir.Copier, old *ir.Value, writesThrough bool) {
	throughCell(c, old, p.cell, writesThrough)
	if old.Op == ir.Store && !p.certain {
		c.Store(p.dirty, c.Int(0), c.Bool(true))
	}
}

// finish stores the element only if the source did, since another goroutine may be reading it.
func (p *promoted) finish(c *ir.Copier) {
	c.If(c.Load(ir.Bool.Scalar(), p.dirty, c.Int(0)), func() []*ir.Value {
		ptr, offset := p.address(c)
		c.Store(ptr, offset, c.Load(p.accesses[0].Accessed(), p.cell, c.Int(0)))
		return nil
	}, nil)
}

func newCell(c *ir.Copier, first *ir.Value) *ir.Value {
	cell := c.Alloca(first.Type.Size())
	c.Store(cell, c.Int(0), first)
	return cell
}

// throughCell makes an old Load or Store on a cell. A store may go to memory too.
func throughCell(c *ir.Copier, old, cell *ir.Value, writesThrough bool) {
	if old.Op == ir.Load {
		c.Set(old, c.Load(old.Type, cell, c.Int(0)))
		return
	}
	c.Store(cell, c.Int(0), c.Get(old.Args[2]))
	if writesThrough {
		c.Copy(old)
	}
}
