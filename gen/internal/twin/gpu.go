package twin

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/lanes/lanes/gen/internal/pass/parallel"

	"github.com/lanes/lanes/gen/internal/backend/ptx"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// GPUCode is an Instance on a GPU.
type GPUCode struct {
	*ptx.Kernel
	Args             []front.Arg
	Sizes            []int64 // of what each points to
	Needs            ir.Kernel
	parallel.Mapping // of a parallel loop
}

func (u *Unit) usesGPU() bool {
	return slices.ContainsFunc(u.Functions, func(fn *Function) bool { return fn.GPU })
}

// GPUHosts is where a GPU can run kernels.
const GPUHosts platform.Constraint = "linux && (amd64 || arm64)"

// writeForGPU adds the PTX, and its assertions for the builds that have no assembly to bring them.
func (u *Unit) writeForGPU(files Files) error {
	if err := u.ptxFile().save(files, u.fileName("gpu", u.Only)+".go", u.served()); err != nil {
		return err
	}
	f := u.newFile(u.Package.Name(), "")
	f.assertions(slices.DeleteFunc(slices.Clone(u.Functions), func(fn *Function) bool { return !fn.GPU || !fn.Kernel }))
	return f.save(files, u.fileName("gpu_purego", u.Only)+".go", u.served().And(GPUHosts).And(u.sourceOnly()))
}

// ptxFile returns the PTX of all kernels, which every platform shares. Instances with the same code share it too.
func (u *Unit) ptxFile() *file {
	f, names := u.newFile(u.Package.Name(), ""), map[string]string{}
	for _, fn := range u.Functions {
		for _, instance := range fn.Instances {
			switch {
			case instance.GPU == nil:
			case names[instance.GPU.Text] != "":
				f.line("const %s = %s\n", instance.ptx, names[instance.GPU.Text])
			default:
				names[instance.GPU.Text] = instance.ptx
				f.line("const %s = `\n%s`\n", instance.ptx, instance.GPU.Text)
			}
		}
	}
	return f
}

// bufferElem returns the element type of parameter i, counting a receiver, if a buffer can stand for it; else nil.
func (s *signature) bufferElem(i int) types.Type {
	if i <= s.receivers {
		return nil
	}
	return elementType(s.params[i].typ)
}

// elementType returns nil unless t is a slice.
func elementType(t types.Type) types.Type {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		return slice.Elem()
	}
	return nil
}

// openOnBuffers starts the launcher that takes buffers, and returns the arguments of LaunchOn from the struct's fields on.
func (f *file) openOnBuffers(s *signature, leading, fields []variable) string {
	on, q := s.scope.fresh("on"), leading[1].name
	params, values := slices.Clone(fields), slices.Clone(fields)
	for i := s.receivers; i < len(fields); i++ {
		if elem := s.bufferElem(i + 1); elem != nil {
			params[i].typeName = fmt.Sprintf("*%s.Buffer[%s]", f.esimd(), f.typeName(elem))
			values[i].name = fmt.Sprintf("%s.Elements(&%s, %s, %s)", f.esimdABI(), on, q, fields[i].name)
		}
	}
	f.line("// %s is %s with a buffer on %s for each slice. On a GPU it may return before the kernel has finished.", s.OnBuffers(), s.Twin, q)
	f.openAs(s.OnBuffers(), s, slices.Concat(leading, params[s.receivers:]), "error")
	f.line("var %s %s.Buffers", on, f.esimdABI())
	return "{" + join(values, nameOf) + "}, &" + on
}

// gpuField writes the GPU field of an instance's abi.Kernel. Params are the fields of the variable args.
func (f *file) gpuField(s *signature, instance *Instance, params []variable, args, argsType string) {
	abi, code := f.esimdABI(), instance.GPU
	target := maps.Clone(s.scope).fresh("to")
	before, after := f.ifFits(s.Function)
	f.line("GPU: %s&%s.GPU[%s]{\nPTX: %s,\nSharedBytes: %d,", before, abi, argsType, instance.ptx, code.SharedBytes)
	if len(f.Sites) > 0 {
		f.line("Panic: %s,", f.panics)
	}
	f.line("Bind: func(%s *%s.Args, %s *%s) {", target, abi, args, argsType)
	for i, arg := range code.Args {
		if code.Passed[i] != ptx.Unused {
			function, operands := f.pass(s, arg, code.Passed[i], params)
			f.line("%s.%s(%s, %s)", abi, function, target, operands)
		}
	}
	f.line("},\n}%s,", after)
}

// pass returns the function of esimd/abi that passes an argument, and its operands.
func (f *file) pass(s *signature, arg front.Arg, how ptx.Passing, params []variable) (function, operands string) {
	x, written := params[arg.Index].name, strconv.FormatBool(how == ptx.Written)
	if arg.Global != nil {
		x = f.global(arg.Global)
	}
	switch {
	case arg.Part == front.SpecValue:
		return "PassSpec", x
	case arg.Part == front.Len, arg.Part == front.Cap: // Only the elements are copied, so there is no more capacity.
		return "PassLen", f.bufferPlace(s, arg.Index) + ", len(" + x + ")"
	case how == ptx.ByValue:
		return "PassValue", x
	case arg.Part == front.Address:
		return "PassPointer", "&" + x + ", " + written
	case arg.Part == front.Pointer:
		return "PassPointer", x + ", " + written
	}
	if _, isSlice := params[arg.Index].typ.Underlying().(*types.Slice); !isSlice {
		return "PassString", "string(" + x + ")"
	}
	return "PassData", f.bufferPlace(s, arg.Index) + ", " + x + ", " + written
}

// bufferPlace returns which of a launch's buffers stands for parameter i.
func (f *file) bufferPlace(s *signature, i int) string {
	if s.bufferElem(i) == nil {
		return f.esimdABI() + ".NoBuffer"
	}
	place := 0
	for before := range i {
		if s.bufferElem(before) != nil {
			place++
		}
	}
	return strconv.Itoa(place)
}
