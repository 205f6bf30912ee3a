package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Rule returns what replaces v, which is not in the function yet, or nil to keep it.
// It sees every operation with a vector in it but constants, those that it adds itself included.
// For an operation without a result it returns Rewriter.Done.
type Rule func(r *Rewriter, v *ir.Value) *ir.Value

// Rewriter is a builder that remembers what its values stand for.
type Rewriter struct {
	*ir.Copier
	origins  map[*ir.Value][]*ir.Value
	widths   map[*ir.Value]Width
	shared   map[*ir.Value]bool // by a copy: whether its original has several uses
	readOnce map[*ir.Value]bool // of the old function and of the new
	reloads  map[reload]*ir.Value
}

type reload struct {
	load   *ir.Value
	t      ir.Type
	offset int
}

func newRewriter(f *ir.Func) *Rewriter {
	return &Rewriter{
		Copier: ir.NewCopier(f), origins: map[*ir.Value][]*ir.Value{}, widths: map[*ir.Value]Width{},
		shared: map[*ir.Value]bool{}, readOnce: loadsToReadOnce(f), reloads: map[reload]*ir.Value{},
	}
}

// Rewrite copies f through rule, and drops what is then unused.
func Rewrite(f *ir.Func, rule Rule) *ir.Func {
	r, uses := newRewriter(f), f.Uses()
	r.Simplify = func(_ *ir.Builder, v *ir.Value) *ir.Value {
		if !hasVector(v) {
			return nil
		}
		// Origins lead only to older values, so following them ends.
		out := rule(r, v)
		if out != nil && v.Type.Kind != ir.Void && out.Op != ir.Const &&
			!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.ID >= out.ID && arg.Op != ir.Const }) {
			r.origins[out] = append(r.origins[out], v)
			delete(r.widths, out)
		}
		return out
	}
	r.Visit = func(old *ir.Value) {
		if body := old.Region; body.Role == ir.Repeat && old == body.Ops[0] {
			for _, param := range body.Params {
				r.origins[r.Get(param)] = append(r.origins[r.Get(param)], param) // for its Width
			}
		}
		r.Copy(old)
		if old.Type.Kind != ir.Void {
			v := r.Get(old)
			_, seen := r.shared[v]
			r.shared[v] = seen || uses[old.ID] > 1
			r.readOnce[v] = r.readOnce[v] || r.readOnce[old]
		}
	}
	return ir.Prune(r.Run(f))
}

func hasVector(v *ir.Value) bool {
	return v.Type.IsVector() || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() })
}

// Done is what a Rule returns once it has replaced an operation without a result.
func (r *Rewriter) Done() *ir.Value { return r.Int(0) }

// From returns the op that x is or that x replaced, with its arguments rewritten, or nil.
func (r *Rewriter) From(x *ir.Value, op ir.Op) *ir.Value {
	if x.Op == op {
		return x
	}
	for _, v := range r.origins[x] {
		if v.Op == op {
			return v
		}
	}
	return nil
}

// Shared reports whether x stands for a value that had several uses.
func (r *Rewriter) Shared(x *ir.Value) bool { return r.shared[x] }

// invariant reports whether what is computed from x alone leaves the current loop.
func (r *Rewriter) invariant(x *ir.Value) bool {
	for in := r.Current(); in != x.Region && in.Role != ir.Cold; in = in.Parent {
		if in.Role == ir.Repeat {
			return true
		}
	}
	return x.Op == ir.Const
}

// Uniform returns the scalar that is in every lane of x, or nil.
func (r *Rewriter) Uniform(x *ir.Value) *ir.Value {
	if bits, ok := x.Bits(); ok {
		return r.Bits(x.Type.Kind.Scalar(), bits)
	}
	if splat := r.From(x, ir.Splat); splat != nil {
		return splat.Args[0]
	}
	if x.Type.Lanes == 1 {
		return r.Extract(x, 0)
	}
	return nil
}

// As returns the bytes of the vector x as lanes of kind k.
func (r *Rewriter) As(k ir.Kind, x *ir.Value) *ir.Value {
	for x.Op == ir.Bitcast {
		x = x.Args[0]
	}
	if x.Type.Kind == k {
		return x
	}
	return r.Op(ir.Bitcast, k.Vector(x.Type.Size()/k.Size()), x)
}

// Reloadable reports whether x is a Load whose bytes may be read again.
func (r *Rewriter) Reloadable(x *ir.Value) bool { return x.Op == ir.Load && !r.readOnce[x] }

// Reload returns a t from offset bytes into a Reloadable load. It reads as late as the writes since allow.
func (r *Rewriter) Reload(load *ir.Value, t ir.Type, offset int) *ir.Value {
	key := reload{load, t, offset}
	if v := r.reloads[key]; v != nil {
		return v
	}
	v := r.Guarded(load.Guards, func() *ir.Value { return r.OpAux(ir.Load, t, load.Aux+int64(offset), load.Args...) })
	here, home := r.Current(), load.Region
	here.Ops = here.Ops[:len(here.Ops)-1]
	clobbers := func(op *ir.Value) bool {
		return op.Op.Writes() && (op.Args[0].Root().Op != ir.Alloca || op.Args[0].Root() == load.Args[0].Root())
	}
	at := len(home.Ops)
	for i := at - 1; home.Ops[i] != load; i-- {
		if home.Ops[i].Has(clobbers) {
			at = i
		}
	}
	home.Ops, v.Region, v.Pos = slices.Insert(home.Ops, at, v), home, load.Pos
	r.reloads[key] = v
	return v
}

// loadsToReadOnce returns the loads that may give an index to both a check and an access.
// Another goroutine could change it between two reads.
func loadsToReadOnce(f *ir.Func) map[*ir.Value]bool {
	uses, reached, once := f.Uses(), map[*ir.Value]bool{}, map[*ir.Value]bool{}
	var reach func(v *ir.Value, duplicated bool)
	reach = func(v *ir.Value, duplicated bool) {
		if v.Op == ir.Load {
			once[v] = once[v] || duplicated || uses[v.ID] > 1
		} else if !reached[v] {
			reached[v] = true
			for _, from := range inflows(v) {
				reach(from, v.Op == ir.Shuffle || v.Op == ir.Bitcast)
			}
		}
	}
	f.Body.Walk(func(v *ir.Value) {
		if !v.Op.Reads() && !v.Op.Writes() {
			return
		}
		reach(v.Args[1], false)
		if v.Op == ir.Gather || v.Op == ir.Scatter {
			reach(v.Args[len(v.Args)-2], false)
		}
		if v.Op.Writes() && v.Args[0].Root().Op == ir.Alloca {
			reach(v.Args[2], false)
		}
	})
	return once
}

// inflows returns the arguments of v, or for a parameter or a result the values that it may take.
func inflows(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.Param:
		loop := v.Region.Owner
		if k := slices.Index(v.Region.Params, v); loop != nil && k >= 0 {
			return []*ir.Value{loop.Args[k], v.Region.Out[k]}
		}
		if loop != nil {
			return []*ir.Value{loop.Start()}
		}
	case ir.Result:
		owner, k := v.Owner, slices.Index(v.Owner.Results, v)
		switch {
		case k < 0:
			return []*ir.Value{owner.Start(), owner.End()}
		case owner.Op == ir.If:
			return []*ir.Value{owner.Regions[0].Out[k], owner.Regions[1].Out[k]}
		}
		from := []*ir.Value{owner.Body().Params[k]}
		for _, exit := range owner.Exits() {
			from = append(from, exit.Args[k])
		}
		return from
	}
	return v.Args
}
