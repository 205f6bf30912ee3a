package twin

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
)

// kinds names the constant of asm/abi for each number type. Every target has a 64-bit int.
var kinds = map[types.BasicKind]string{
	types.Int8: "Int8", types.Int16: "Int16", types.Int32: "Int32", types.Int64: "Int64", types.Int: "Int64",
	types.Uint8: "Uint8", types.Uint16: "Uint16", types.Uint32: "Uint32", types.Uint64: "Uint64", types.Uint: "Uint64",
	types.Uintptr: "Uint64", types.Float32: "Float32", types.Float64: "Float64",
}

// plainNumbers is the constraint that admits every number type.
var plainNumbers = func() *types.Interface {
	var terms []*types.Term
	for _, basic := range types.Typ {
		if kinds[basic.Kind()] != "" {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	return types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete()
}()

// isPlainNumber reports whether code can do nothing with a type parameter but arithmetic,
// so that all types of one kind behave alike.
func isPlainNumber(param *types.TypeParam) bool {
	return param.Underlying().(*types.Interface).NumMethods() == 0 && types.Satisfies(param, plainNumbers)
}

// switchOnKinds is switchOnInstance, but where it can it lets an instance serve all types of the same kinds.
func (f *file) switchOnKinds(s *signature, each func(*Instance)) {
	if slices.ContainsFunc(front.TypeParams(s.Func), func(param *types.TypeParam) bool { return !isPlainNumber(param) }) {
		f.switchOnInstance(s, each)
		return
	}
	f.line("switch {")
	for _, instance := range s.Instances {
		tests := make([]string, len(s.typeParams))
		for i, arg := range instance.TypeArgs {
			tests[i] = fmt.Sprintf("%s.KindOf[%s]() == %[1]s.%[3]s", f.asmABI(), s.typeParams[i], kinds[arg.Underlying().(*types.Basic).Kind()])
		}
		f.line("case %s:", strings.Join(tests, " && "))
		each(instance)
	}
}
