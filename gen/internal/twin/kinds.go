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

func (s *signature) takesPlainNumbers() bool {
	return !slices.ContainsFunc(front.TypeParams(s.Func), func(param *types.TypeParam) bool { return !isPlainNumber(param) })
}

// kindCase calls one symbol.
type kindCase struct {
	kinds        []string // any of which may hold
	canRun, body string
}

func (c kindCase) String() string {
	kinds := strings.Join(c.kinds, " || ")
	if len(c.kinds) > 1 {
		kinds = "(" + kinds + ")"
	}
	return fmt.Sprintf("case %s && %s:\n%s\n", kinds, c.canRun, c.body)
}

// chooseKinds lets each instance serve all types of the same kinds. A switch that is too large to inline goes on in its default.
func (d *dispatch) chooseKinds() string {
	var kindNames, kindsOf []string
	for _, param := range d.typeParams {
		kindNames = append(kindNames, d.signature.scope.fresh("kind"))
		kindsOf = append(kindsOf, fmt.Sprintf("%s.KindOf[%s]()", d.asmABI(), param))
	}
	cases := d.kindCases(kindNames)
	if len(cases) == 0 {
		return d.callSource()
	}
	declared := fmt.Sprintf("%s := %s\n", strings.Join(kindNames, ", "), strings.Join(kindsOf, ", ")) + d.nameData(cases)
	text := d.callSource()
	for i, chunk := range slices.Backward(inlinableChunks(declared, cases, text)) {
		text = d.inlined(i, fmt.Sprintf("%sswitch {\n%sdefault:\n%s\n}", chunk.before, chunk.cases, text))
	}
	return text
}

// kindCases returns the cases of each instance, the best first. Instances that share all their code share their cases.
func (d *dispatch) kindCases(kindNames []string) (all []kindCase) {
	starts := map[string]int{}
	for _, instance := range d.Instances {
		tests := make([]string, len(kindNames))
		for i, arg := range instance.TypeArgs {
			tests[i] = fmt.Sprintf("%s == %s.%s", kindNames[i], d.asmABI(), kinds[arg.Underlying().(*types.Basic).Kind()])
		}
		var own []kindCase
		for _, v := range instance.on(d.arch) {
			own = append(own, kindCase{canRun: d.mayCall(v), body: d.callAssembly(v)})
		}
		key := fmt.Sprint(own)
		if _, ok := starts[key]; !ok {
			starts[key], all = len(all), append(all, own...)
		}
		test := strings.Join(tests, " && ")
		for i := range own {
			c := &all[starts[key]+i]
			if !slices.Contains(c.kinds, test) { // int and int64 have one kind, and vet rejects a repeated test
				c.kinds = append(c.kinds, test)
			}
		}
	}
	return all
}

// nameData makes the cases share the pointer to each slice's elements, and returns the declarations.
func (d *dispatch) nameData(cases []kindCase) (declared string) {
	for _, param := range d.params {
		if _, isSlice := param.typ.Underlying().(*types.Slice); !isSlice {
			continue
		}
		data := fmt.Sprintf("%[1]s.Pointer(%[1]s.SliceData(%s))", d.imports["unsafe"], param.name)
		if !slices.ContainsFunc(cases, func(c kindCase) bool { return strings.Contains(c.body, data) }) {
			continue
		}
		name := d.signature.scope.fresh(param.name + "Data")
		declared += name + " := " + data + "\n"
		for i := range cases {
			cases[i].body = strings.ReplaceAll(cases[i].body, data, name)
		}
	}
	return declared
}
