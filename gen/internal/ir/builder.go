package ir

import (
	"encoding/binary"
	"go/token"
	"slices"
)

// Builder appends operations to a function. A pure operation is folded if its arguments are
// constants, shared if it exists already, and placed outside every loop in which it is invariant.
type Builder struct {
	Func *Func
	Pos  token.Pos // given to new values
	// Guards are given to new operations that need some. If nil, they get Here.
	Guards Guards
	// Simplify, if set, sees each operation before it is added, and may return a value to use instead.
	Simplify func(b *Builder, v *Value) *Value

	region *Region
	known  map[string]*Value
	key    []byte
}

// NewBuilder returns a builder at the end of f's body.
func NewBuilder(f *Func) *Builder {
	f.Body.open = true
	return &Builder{Func: f, region: f.Body, known: map[string]*Value{}}
}

// Current returns the region that operations are added to.
func (b *Builder) Current() *Region { return b.region }

// Op adds an operation without regions.
func (b *Builder) Op(op Op, t Type, args ...*Value) *Value { return b.OpAux(op, t, 0, args...) }

// OpAux adds an operation that has an Aux.
func (b *Builder) OpAux(op Op, t Type, aux int64, args ...*Value) *Value {
	return b.add(&Value{Op: op, Type: t, Aux: aux, Args: slices.Clone(args)})
}

// Like adds an operation with the Op, Aux, Name and Table of model, which has no regions.
func (b *Builder) Like(model *Value, t Type, args ...*Value) *Value {
	return b.add(&Value{Op: model.Op, Type: t, Aux: model.Aux, Name: model.Name, Table: model.Table, Args: slices.Clone(args)})
}

func (b *Builder) add(v *Value) *Value {
	if v.Op.Commutes() && v.Args[0].Op == Const {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if folded := b.fold(v); folded != nil {
		return folded
	}
	if b.Simplify != nil && v.Op != Const {
		if simpler := b.Simplify(b, v); simpler != nil {
			return simpler
		}
	}
	if !v.IsPure() && !v.Op.IsDivision() {
		return b.place(v, b.region)
	}
	key := b.keyOf(v)
	if old := b.known[string(key)]; old != nil && old.Region.open {
		return old
	}
	b.known[string(key)] = v
	return b.place(v, b.home(v))
}

func (b *Builder) fold(v *Value) *Value {
	if len(v.Args) == 0 || v.Type.Kind == Ptr || slices.ContainsFunc(v.Args, func(a *Value) bool { return a.Op != Const }) {
		return nil
	}
	args := make([][]uint64, len(v.Args))
	for i, arg := range v.Args {
		args[i] = arg.Table
	}
	if lanes, ok := Eval(v, args); ok {
		return b.Lanes(v.Type, lanes)
	}
	return nil
}

func (b *Builder) keyOf(v *Value) []byte {
	key := append(b.key[:0], byte(v.Op), byte(v.Type.Kind), byte(len(v.Args)))
	key = binary.AppendUvarint(key, uint64(v.Type.Lanes))
	key = binary.AppendVarint(key, v.Aux)
	key = append(append(key, v.Name...), 0)
	args := v.Args
	if v.Op.Commutes() && args[0].ID > args[1].ID {
		args = []*Value{args[1], args[0]}
	}
	for _, arg := range args {
		key = binary.AppendUvarint(key, uint64(arg.ID))
	}
	for _, x := range v.Table {
		key = binary.AppendUvarint(key, x)
	}
	b.key = key
	return key
}

// home returns the region just outside the outermost loop in which v is invariant.
func (b *Builder) home(v *Value) *Region {
	if !v.IsPure() {
		return b.region
	}
	if len(v.Args) == 0 {
		return b.Func.Body
	}
	depth := 0
	for _, arg := range v.Args {
		depth = max(depth, arg.Region.Depth)
	}
	home := b.region
	for r := b.region; r.Depth > depth && r.Role != Cold && r != b.Func.Body; r = r.Parent {
		if r.Role == Repeat {
			home = r.Parent
		}
	}
	return home
}

func (b *Builder) place(v *Value, r *Region) *Value {
	if v.NeedsGuard() {
		v.Guards = b.Guards
		if v.Guards == nil {
			v.Guards = b.Here()
		}
	}
	r.Ops = append(r.Ops, b.define(v, r))
	r.noteGuard(v)
	return v
}

// maxValues bounds what the passes make of one function, as when they split long vectors, and with it their memory.
const maxValues = 1 << 19

func (b *Builder) define(v *Value, r *Region) *Value {
	if b.Func.values >= maxValues {
		panic(Errorf(b.Pos, "the function grows too large as it is compiled (the limit is %d operations): "+
			"use loops or shorter vectors, or compile smaller functions", maxValues))
	}
	v.ID, v.Region, v.Pos = b.Func.values, r, b.Pos
	b.Func.values++
	return v
}
