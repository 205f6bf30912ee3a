package twin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/backend/template"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// assembly returns the .s file of an architecture.
func (u *Unit) assembly(arch string, constraint platform.Constraint) []byte {
	var codes []*target.Code
	var instances []string
	plain := ""
	data := map[string][]byte{}
	for _, f := range u.Functions {
		for _, v := range f.Assembled(arch) {
			codes = append(codes, v.Code)
			// Only generic code multiplies enough to be worth macros. Any other reads best as it is.
			if len(f.Mark.Instances[0]) > 0 {
				instances = append(instances, v.Code.Text)
			} else {
				plain += template.Join([]string{v.Code.Text})
			}
			maps.Copy(data, v.Code.Data)
		}
	}
	t := u.Targets[slices.IndexFunc(u.Targets, func(t *target.Target) bool { return t.Arch == arch })]
	head := u.preamble(constraint) + "#include \"funcdata.h\"\n#include \"textflag.h\"\n"
	text := []byte(t.Support(codes) + plain + template.Join(instances) + constants(data))
	if u.Standalone != nil && arch == "amd64" {
		return u.Standalone.portable(head, text)
	}
	return append([]byte(head), text...)
}

// Assembled returns the variants that have a symbol of their own in an architecture's .s file.
func (f *Function) Assembled(arch string) []*Variant {
	return slices.DeleteFunc(f.Variants(), func(v *Variant) bool { return v.Idle || v.shared || v.Target.Arch != arch })
}

// stubs declares a function's assembly.
func (f *file) stubs(fn *Function) {
	for _, v := range fn.Assembled(f.arch) {
		pointer := ""
		if v.Code.Roots > 0 || slices.ContainsFunc(v.Func.Body.Params, func(p *ir.Value) bool { return p.Type.Kind == ir.Ptr }) {
			pointer = f.unsafe() + ".Pointer"
		}
		f.line("//go:noescape\nfunc %s%s\n", v.Link.Symbol, v.stubSignature(pointer))
		if v.isParallel() {
			f.spreader(v, fn.instanceOf(v))
		} else {
			f.mover(v, pointer)
		}
	}
}

// scalarTypes names the Go type that carries each kind. Every target has a 64-bit int.
var scalarTypes = map[ir.Kind]string{
	ir.Bool: "bool", ir.I8: "int8", ir.I16: "int16", ir.I32: "int32", ir.I64: "int", ir.F32: "float32", ir.F64: "float64",
}

// resultKind returns the kind that the assembly stores for one of its results.
func (v *Variant) resultKind(i int) ir.Kind {
	kind := v.Func.Body.Out[i].Type.Kind
	if kind.IsFloat() && v.Target.FloatsAsBits {
		return ir.IntKind(kind.Bits())
	}
	return kind
}

func (v *Variant) stubSignature(pointer string) string {
	return "(" + strings.Join(v.stubParams(pointer), ", ") + ")(" + strings.Join(v.stubResults(pointer), ", ") + ")"
}

func (v *Variant) stubParams(pointer string) (declared []string) {
	for i := range len(v.Func.Body.Params) + v.Code.Roots {
		name := pointer
		if own := v.Func.Body.Params; i < len(own) && own[i].Type.Kind != ir.Ptr {
			name = scalarTypes[own[i].Type.Kind]
		}
		declared = append(declared, fmt.Sprintf("p%d %s", i, name))
	}
	return declared
}

func (v *Variant) stubResults(pointer string) (declared []string) {
	for i := range v.Func.Body.Out {
		declared = append(declared, fmt.Sprintf("r%d %s", i, cmp.Or(scalarTypes[v.resultKind(i)], pointer)))
	}
	return declared
}
