package front

import (
	"go/types"
	"slices"
)

// Inlining is a function whose source was used, with its type arguments.
type Inlining struct {
	Decl
	Func     *types.Func
	TypeArgs []types.Type
	Region   *Region // if only that was used
}

// noteInlining adds the current frame to the result.
func (l *lowerer) noteInlining() {
	f := l.frame
	noted := slices.ContainsFunc(l.out.Inlinings, func(in Inlining) bool {
		return in.Func == f.fn && in.Region == nil && slices.EqualFunc(in.TypeArgs, f.typeArgs, types.Identical)
	})
	if !noted {
		l.out.Inlinings = append(l.out.Inlinings, Inlining{f.Decl, f.fn, f.typeArgs, choose(f.caller == nil, l.request.Region, nil)})
	}
}

// Substitution returns the function that gives a type in the source of an inlining its type arguments.
func (c *Compiler) Substitution(in Inlining) func(types.Type) types.Type {
	l := &lowerer{Compiler: c, frame: &frame{instance: newInstance(), Decl: in.Decl, fn: in.Func}}
	for i, param := range TypeParams(in.Func) {
		l.frame.types[param] = types.Unalias(in.TypeArgs[i])
	}
	return l.concrete
}
