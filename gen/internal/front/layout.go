package front

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	maxLeaves        = 64      // a type with more stays in memory
	maxPointerLeaves = 4096    // of a type that cannot be copied as bytes
	maxVariableBytes = 1 << 20 // of one variable in the frame
)

var sizes = types.SizesFor("gc", "amd64")

// layout is how a Go type is split into IR values, and where those lie in memory.
type layout struct {
	size, align int64
	leaves      []leaf // nil if there are more than maxPointerLeaves
	// A large value is not split: its two leaves are a pointer to it, or nil for the zero value.
	large    bool
	pointers bool // holds any, so it cannot be stored outside the frame
	masks    bool
	opaque   types.Type // a part that has no leaves because nothing compiled can use it
	private  bool       // has a part whose leaves are not its bytes, so it cannot be loaded from Go's memory
}

// leaf is one IR value of a Go value.
type leaf struct {
	offset int64
	typ    ir.Type
	role   role
	class  string // for alias tests; see access

	weightless bool // of a slice whose elements take no memory, so that its length may be any int
}

type role uint8

const (
	plain      role = iota
	rootRole        // of a pointer, slice or string
	offsetRole      // from the root; it has no place in Go's layout
	lengthRole      // or capacity
	maskRole        // a Bool vector, or a scalar Bool for a mask that fits any width
	funcRole        // the number of a closure
)

// The leaves of a slice. A string has the first three, and a pointer the first two.
const (
	rootLeaf = iota
	offsetLeaf
	lenLeaf
	capLeaf
)

var sliceLeaves = []leaf{
	{typ: ir.Ptr.Scalar(), role: rootRole, class: headerClass},
	{typ: ir.I64.Scalar(), role: offsetRole, class: headerClass},
	{offset: 8, typ: ir.I64.Scalar(), role: lengthRole, class: headerClass},
	{offset: 16, typ: ir.I64.Scalar(), role: lengthRole, class: headerClass},
}

func (c *Compiler) layoutOf(t types.Type) *layout {
	return obtain(c.layouts, t, func() *layout {
		lay := &layout{size: sizes.Sizeof(t), align: sizes.Alignof(t)}
		if !c.splitSpecial(lay, t) {
			c.split(lay, t)
		}
		lay.large = lay.large || len(lay.leaves) > maxLeaves
		return lay
	})
}

func (c *Compiler) split(lay *layout, t types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		lay.leaves, lay.pointers = sliceLeaves[:lenLeaf], true
	case *types.Slice:
		lay.leaves, lay.pointers = slices.Clone(sliceLeaves), true
		weightless := sizes.Sizeof(u.Elem()) == 0
		lay.leaves[lenLeaf].weightless, lay.leaves[capLeaf].weightless = weightless, weightless
	case *types.Signature:
		lay.leaves, lay.pointers = []leaf{{typ: ir.I64.Scalar(), role: funcRole, class: headerClass}}, true
	case *types.Array:
		elem := c.layoutOf(u.Elem())
		for i := range min(u.Len(), maxPointerLeaves+1) {
			lay.include(elem, i*elem.size, elementClass)
		}
	case *types.Struct:
		fields := slices.Collect(u.Fields())
		for i, offset := range sizes.Offsetsof(fields) {
			lay.include(c.layoutOf(fields[i].Type()), offset, "."+fields[i].Name())
		}
	default:
		switch {
		case isString(t):
			lay.leaves, lay.pointers = sliceLeaves[:capLeaf], true
		case has(t, types.IsComplex):
			part := choose(lay.size == 8, ir.F32, ir.F64).Scalar()
			lay.leaves = []leaf{{typ: part}, {offset: lay.size / 2, typ: part}}
		case has(t, types.IsBoolean|types.IsNumeric):
			lay.leaves = []leaf{{typ: kindOf(t).Scalar()}}
		default:
			lay.opaque, lay.pointers = t, true
		}
	}
}

// fieldOffset returns where the i-th field of s lies.
func (c *Compiler) fieldOffset(s *types.Struct, i int) int64 {
	if c.offsets[s] == nil {
		c.offsets[s] = sizes.Offsetsof(slices.Collect(s.Fields()))
	}
	return c.offsets[s][i]
}

// include adds a field or an element.
func (lay *layout) include(part *layout, offset int64, class string) {
	lay.pointers, lay.masks, lay.private = lay.pointers || part.pointers, lay.masks || part.masks, lay.private || part.private
	if lay.opaque == nil {
		lay.opaque = part.opaque
	}
	if lay.unlisted() || part.unlisted() || len(lay.leaves)+len(part.leaves) > maxPointerLeaves {
		lay.leaves, lay.large = nil, true
		return
	}
	for _, lf := range part.leaves {
		lf.offset += offset
		if lf.class == "" {
			lf.class = class
		}
		lay.leaves = append(lay.leaves, lf)
	}
}

func (lay *layout) unlisted() bool { return lay.large && lay.leaves == nil }

// count returns the number of leaves in a value.
func (lay *layout) count() int { return choose(lay.large, 2, len(lay.leaves)) }

// splitSpecial lays out the types of simd and esimd.
func (c *Compiler) splitSpecial(lay *layout, t types.Type) bool {
	switch {
	case simdField(t) == "lanes":
		array := under[*types.Array](under[*types.Struct](t).Field(0).Type())
		lay.leaves = []leaf{{typ: kindOf(array.Elem()).Vector(int(array.Len())), class: elementClass}}
		return true
	case simdField(t) == "bits":
		lay.leaves, lay.masks = []leaf{{typ: ir.Bool.Scalar(), role: maskRole}}, true
	case isNamed(t, esimdPath, "Item"), isNamed(t, esimdPath, "Copy"):
		lay.pointers = true
	case isNamed(t, esimdPath, "Group"):
		lay.leaves, lay.pointers = []leaf{{typ: ir.I64.Scalar()}}, true // its ir.Scope
	case specType(t) != nil:
		lay.leaves, lay.pointers = c.layoutOf(specType(t)).leaves, true // its value in this launch
	default:
		return false
	}
	lay.private = true
	return true
}

// simdField tells simd's types apart, and the types defined from them, by their first field.
func simdField(t types.Type) string {
	s := under[*types.Struct](t)
	if s == nil || s.NumFields() == 0 || s.Field(0).Pkg() == nil || !slices.Contains([]string{simdPath, smallFloatPath}, s.Field(0).Pkg().Path()) {
		return ""
	}
	return s.Field(0).Name()
}

// specType returns T if t is *esimd.SpecConst[T].
func specType(t types.Type) types.Type {
	if p := under[*types.Pointer](t); p != nil && isNamed(p.Elem(), esimdPath, "SpecConst") {
		return types.Unalias(p.Elem()).(*types.Named).TypeArgs().At(0)
	}
	return nil
}

// kindOf returns the kind of a bool, a real number or a small float.
func kindOf(t types.Type) ir.Kind {
	switch bits := 8 * int(sizes.Sizeof(t)); {
	case has(t, types.IsBoolean):
		return ir.Bool
	case has(t, types.IsFloat):
		return choose(bits == 32, ir.F32, ir.F64)
	default:
		return ir.IntKind(bits)
	}
}

// usable returns the layout of t, and refuses the types that compiled code cannot hold.
func (l *lowerer) usable(t types.Type) *layout {
	lay := l.layoutOf(t)
	if lay.opaque == nil || !types.Identical(lay.opaque, t) {
		return lay
	}
	advice := "use slices and typed pointers"
	switch t.Underlying().(type) {
	case *types.Map:
		advice = "maps need the runtime; index a slice instead"
	case *types.Chan:
		advice = "channels need the runtime; communicate outside the compiled function"
	case *types.Interface:
		advice = "an interface hides its type; use a concrete type or a type parameter"
		if t == types.Universe.Lookup("error").Type() {
			advice = "return a bool or a status number, and make the error in a function that calls the twin"
		}
	}
	panic(l.errorf("a value of type %s does not compile: %s", l.typeName(t), advice))
}
