package selfcheck

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// variable is a parameter, a package variable, or a result that is returned through memory.
type variable struct {
	index    int
	name     string
	root     *node
	isResult bool
	isGlobal bool
}

// form is the sort of a node's type.
type form uint8

const (
	opaque form = iota // left as zeros
	number
	array
	record
	pointer
	slice
	text // a string
)

// node is a part of a variable, or of what it refers to. One node stands for all the elements of an array or a slice.
type node struct {
	id       int
	variable *variable
	field    string // its name in a record
	form     form

	size, align int64
	offset      int64   // in a record
	kind        ir.Kind // of a number
	signed      bool
	count       int64 // of an array
	elem        *node
	fields      []*node

	repeated bool // lies in an element
	depth    int  // the references that lead to it
	plain    bool // any bits are a value of it, so that it may overlap other memory
}

// Past these limits, references are nil and other parts are zeros.
const (
	maxDepth = 4
	maxNodes = 4096
)

// signature is the variables that a function takes.
type signature struct {
	variables []*variable
	nodes     []*node // by id
	byArg     map[front.Arg]*variable
}

func newSignature(lowered *front.Lowered) *signature {
	s := &signature{byArg: map[front.Arg]*variable{}}
	for i, arg := range lowered.Args {
		switch arg.Part {
		case front.Frame:
		case front.Len, front.Cap:
			s.byArg[arg] = s.variables[len(s.variables)-1]
		default:
			s.byArg[arg] = s.add(lowered, arg, lowered.Func.Body.Params[i].Type.Kind)
		}
	}
	return s
}

func (s *signature) add(lowered *front.Lowered, arg front.Arg, kind ir.Kind) *variable {
	v := &variable{index: len(s.variables), isResult: arg.Part == front.ResultAddress, isGlobal: arg.Global != nil}
	s.variables = append(s.variables, v)
	declared := arg.Global
	if arg.Part == front.Moved { // it starts as 0 and is compared, as a result is
		v.isResult, v.isGlobal, declared = true, false, types.NewVar(token.NoPos, nil, "moved", types.Typ[types.Int])
	}
	if declared == nil {
		declared = either(v.isResult, lowered.Results, lowered.Params)[arg.Index]
	}
	v.name = cmp.Or(declared.Name(), fmt.Sprint(either(v.isResult, "result", "parameter"), arg.Index))
	v.root = &node{variable: v}
	if arg.Part == front.SpecValue {
		s.register(v.root)
		v.root.setNumber(kind, true)
	} else {
		s.expand(v.root, declared.Type())
	}
	return v
}

func (s *signature) register(n *node) {
	n.id, s.nodes = len(s.nodes), append(s.nodes, n)
}

func (n *node) setNumber(k ir.Kind, signed bool) {
	n.form, n.kind, n.signed, n.plain = number, k, signed, k != ir.Bool
	n.size, n.align = int64(k.Size()), int64(k.Size())
}

// expand completes n, which has type t.
func (s *signature) expand(n *node, t types.Type) {
	s.register(n)
	n.size, n.align = load.Sizes.Sizeof(t), load.Sizes.Alignof(t)
	if n.size < 0 {
		n.size = 0 // it overflows, so there is no such value
		return
	}
	if len(s.nodes) > maxNodes && n != n.variable.root {
		return
	}
	part := func(t types.Type, repeated bool, references int) *node {
		inner := &node{variable: n.variable, repeated: n.repeated || repeated, depth: n.depth + references}
		s.expand(inner, t)
		return inner
	}
	field := func(name string, t types.Type, offset int64) {
		inner := part(t, false, 0)
		inner.field, inner.offset = name, offset
		n.fields, n.plain = append(n.fields, inner), n.plain && inner.plain
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		n.form, n.count, n.elem = array, u.Len(), part(u.Elem(), true, 0)
		n.plain = n.elem.plain
	case *types.Struct:
		n.form, n.plain = record, true
		for i, offset := range load.Sizes.Offsetsof(slices.Collect(u.Fields())) {
			field(u.Field(i).Name(), u.Field(i).Type(), offset)
		}
	case *types.Pointer:
		if n.depth < maxDepth {
			n.form, n.elem = pointer, part(u.Elem(), false, 1)
		}
	case *types.Slice:
		if n.depth < maxDepth {
			n.form, n.elem = slice, part(u.Elem(), true, 1)
		}
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsString != 0:
			n.form, n.elem = text, part(types.Typ[types.Byte], true, 1)
		case info&types.IsComplex != 0:
			half := types.Typ[either(n.size == 8, types.Float32, types.Float64)]
			n.form, n.plain = record, true
			field("real", half, 0)
			field("imag", half, n.size/2)
		case info&types.IsBoolean != 0:
			n.setNumber(ir.Bool, false)
		case info&types.IsFloat != 0:
			n.setNumber(either(n.size == 4, ir.F32, ir.F64), true)
		case info&types.IsInteger != 0:
			n.setNumber(ir.IntKind(8*int(n.size)), info&types.IsUnsigned == 0)
		}
	}
}

func (n *node) hasLength() bool { return n.form == slice || n.form == text }

func (n *node) isInteger() bool { return n.form == number && n.kind.IsInt() }

// isSize reports whether n is a single integer, which may be a length or a bound.
func (n *node) isSize() bool { return n.isInteger() && !n.repeated }

// mayOverlap reports whether the memory that n refers to, or that it is as a package variable, may be shared.
func (n *node) mayOverlap() bool {
	if n.form == pointer || n.form == slice {
		return n.elem.plain && n.elem.size > 0
	}
	return n.plain && n.variable.isGlobal && n == n.variable.root
}
