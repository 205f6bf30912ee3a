package front

import "go/types"

// Compiled code can make no interface but nil, and reads none from memory. So one in its own variables is nil, and has no leaves.
// That is enough for a function that returns an error only on a path at which it gives up.

func isInterface(t types.Type) bool { return under[*types.Interface](t) != nil }

// holdable is usable for the type of a variable.
func (l *lowerer) holdable(t types.Type) *layout {
	if isInterface(t) && l.inRegion != nil {
		return l.layoutOf(t)
	}
	return l.usable(t)
}

// isNilInterface reports whether p is a whole variable that can hold nothing else.
func (l *lowerer) isNilInterface(p place) bool {
	variable := l.locals[p.root.Root()]
	return isInterface(p.typ) && variable != nil && variable.isInterface
}
