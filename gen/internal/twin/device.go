package twin

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/ptx"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/outline"
	"github.com/lanes/lanes/gen/internal/pass/parallel"
)

// onBuffers writes the twin that takes buffers, of a plain function with gpu. On a GPU it calls a second copy of the function,
// whose slices stand for the buffers and whose parallel loops are launches.
func (f *file) onBuffers(fn *Function) {
	if !fn.GPU {
		return
	}
	s, abi := f.signature(fn), f.esimdABI()
	ctx, q, on, err := s.scope.fresh("ctx"), s.scope.fresh("q"), s.scope.fresh("on"), s.scope.fresh("err")
	params := []variable{{name: ctx, typeName: f.use("context", "context") + ".Context"}, {name: q, typeName: "*" + f.esimd() + ".Queue"}}
	var args []string
	for _, param := range s.params[s.receivers:] {
		arg := param.name
		if elem := elementType(param.typ); elem != nil {
			param.typeName, arg = fmt.Sprintf("*%s.Buffer[%s]", f.esimd(), f.typeName(elem)), fmt.Sprintf("%s.Slice(%s, %s)", abi, on, arg)
		}
		params, args = append(params, param), append(args, arg)
	}
	call := func(name string, args []string) string {
		text := name + brackets(strings.Join(s.typeParams[s.receiverTypeParams():], ", ")) + "(" + strings.Join(args, ", ")
		if s.Func.Signature().Variadic() {
			text += "..."
		}
		if s.receivers == 1 {
			text = s.params[0].name + "." + text
		}
		if len(s.results) > 0 {
			text = join(s.results, nameOf) + " = " + text
		}
		return text + ")"
	}
	f.body.WriteString(itself)
	f.line("// %s is %s on %s, with a buffer for each slice. On a GPU it may return before its last loops have finished.", s.OnBuffers(), s.Twin, q)
	f.openAs(s.OnBuffers(), s, params, declarations(append(slices.Clone(s.results), variable{name: err, typeName: "error"})))
	f.line("%s := %s.Open(%s, %s, %q)\ndefer %[1]s.Close(&%[6]s)", on, abi, ctx, q, fn.Name(), err)
	if f.arch != "" {
		f.line("if %s.Launches() {\n%s\nreturn\n}", on, call(fn.device, append([]string{on}, args...)))
	}
	f.line("%s.OnHost()\n%s\nreturn\n}\n", on, call(s.Twin, args))
	if f.arch != "" {
		f.copyOf(fn, true)
	}
}

// launches reports whether the text being written is one that a GPU's caller runs. The source's loop beside a launch never does.
func (c *copier) launches() bool {
	return c.onDevice != "" && !slices.ContainsFunc(c.writing, func(r *outline.Region) bool { return r.Parallel })
}

// forDevice returns what takes the place of n in the copy for a GPU, or "".
func (c *copier) forDevice(n ast.Node) string {
	if !c.launches() || slices.Contains(c.wrapping, n) {
		return ""
	}
	c.wrapping = append(c.wrapping, n)
	defer func() { c.wrapping = c.wrapping[:len(c.wrapping)-1] }()
	switch n := n.(type) {
	case *ast.FieldList:
		if n != c.fn.Decl.Type.Params {
			return ""
		}
		params := []string{c.onDevice + " *" + c.esimdABI() + ".Device"}
		for _, field := range n.List {
			params = append(params, strings.Repeat("_ ", 1-min(len(field.Names), 1))+c.source(field))
		}
		return "(" + strings.Join(params, ", ") + ")"
	case *ast.IndexExpr:
		if c.OnDevice[n] {
			return fmt.Sprintf("(*%s.Element(%s, &%s))", c.esimdABI(), c.onDevice, c.source(n))
		}
	case *ast.CallExpr:
		if _, callee := c.twinCalled(c.fn, c.Info, n.Fun); callee != nil && callee.GPU {
			args := []string{c.onDevice}
			for _, arg := range n.Args {
				args = append(args, c.source(arg))
			}
			if n.Ellipsis.IsValid() {
				args[len(args)-1] += "..."
			}
			return c.source(n.Fun) + "(" + strings.Join(args, ", ") + ")"
		}
	}
	return ""
}

func (v *Variant) deviceEntry() string { return v.Link.Symbol + "_device" }

// loopOnGPU writes the GPU field of an abi.Loop, whose record has the arguments of v.
func (f *file) loopOnGPU(v *Variant, instance *Instance, record string) {
	abi, code := f.esimdABI(), instance.GPU
	f.line("GPU: &%s.LoopGPU[%s]{\nPTX: %s, SharedBytes: %d, Width: %d, Team: %t,", abi, record, instance.ptx, code.SharedBytes, code.Width, code.Team)
	if len(f.Sites) > 0 {
		f.line("Panic: %s,", f.panics)
	}
	f.line("Bind: func(to *%s.Args, grid *%[1]s.Grid, a *%s) {", abi, record)
	field := func(arg front.Arg, part front.Part) string {
		arg.Part = part
		return fmt.Sprint("a.p", slices.Index(v.Args, arg))
	}
	for i, arg := range code.Args {
		switch how, own := code.Passed[i], field(arg, arg.Part); {
		case how == ptx.Unused:
		case arg.Part == front.Data:
			f.line("grid.PassMemory(to, %s, %s*%d, %t)", own, field(arg, front.Len), code.Sizes[i], how == ptx.Written)
		case arg.Part == front.Cap: // only the elements are on the GPU
			f.line("%s.PassValue(to, %s)", abi, field(arg, front.Len))
		case arg.Part == front.Address && how == ptx.ByValue:
			f.line("%s.PassValue(to, *(*[%d]byte)(%s))", abi, code.Sizes[i], own)
		case how == ptx.ByValue:
			f.line("%s.PassValue(to, %s)", abi, own)
		default:
			f.line("grid.PassMemory(to, %s, %d, %t)", own, code.Sizes[i], how == ptx.Written)
		}
	}
	passes := [parallel.GridParams]string{
		parallel.PartialsParam: "grid.PassPartials(to)", parallel.UnitsParam: abi + ".PassValue(to, grid.Units)",
		parallel.IndependentParam: abi + ".PassValue(to, grid.Independent)",
	}
	for i, how := range code.Passed[len(code.Args):] {
		if how != ptx.Unused {
			f.line("%s", passes[i])
		}
	}
	f.line("},\n},")
}
