package twin

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// launcher writes the twin of a work-item kernel, the struct of its arguments, and an abi.Kernel for each instance.
// Those are static data that only the launcher mentions, so the linker can drop them with it.
func (f *file) launcher(fn *Function) {
	s := f.signature(fn)
	fields := slices.Delete(slices.Clone(s.params), s.receivers, s.receivers+1)
	argsType, source := f.scope.fresh(fn.stem+"_args"), f.scope.fresh(fn.stem+"_item")
	kernels := map[*Instance]string{}
	for _, instance := range fn.Instances {
		kernels[instance] = f.scope.fresh(instance.stem + "_kernel")
	}
	ctx, q, r := s.scope.fresh("ctx"), s.scope.fresh("q"), s.scope.fresh("r")

	leading := []variable{
		{name: ctx, typeName: f.use("context", "context") + ".Context"},
		{name: q, typeName: "*" + f.esimd() + ".Queue"},
		{name: r, typeName: f.esimd() + ".Range"},
	}
	chosen := s.scope.fresh("kernel")
	// launch ends a launcher with a call of the kernel's method, which is given the leading parameters and then rest.
	launch := func(method, rest string) {
		kernel := kernels[fn.Instances[0]]
		if len(s.typeParams) > 0 {
			kernelType := fmt.Sprintf("%s.Kernel[%s%s]", f.esimdABI(), argsType, s.typeArgs())
			f.line("var %s any", chosen)
			f.body.WriteString(f.switchOnInstance(s, func(instance *Instance) string { return chosen + " = &" + kernels[instance] }))
			f.line("default:\n%s = &%s{Name: %q, Source: %s%s}\n}", chosen, kernelType, fn.Name(), source, s.typeArgs())
			kernel = chosen + ".(*" + kernelType + ")"
		}
		f.line("return %s.%s(%s, %s%s%s)\n}\n", kernel, method, join(leading, nameOf), argsType, s.typeArgs(), rest)
	}

	f.doc(s, fmt.Sprintf("runs %s for each work-item of %s, compiled to vector instructions where the CPU has them.", fn.Func.Name(), r))
	f.open(s, slices.Concat(leading, fields[s.receivers:]), "error")
	launch("Launch", "{"+join(fields, nameOf)+"}")
	if fn.GPU {
		launch("LaunchOn", f.openOnBuffers(s, leading, fields))
	}

	f.line("type %s%s struct {", argsType, f.typeParamList(s))
	for _, field := range fields {
		f.line("%s %s", field.name, field.typeName)
	}
	args := s.scope.fresh("args")
	params := slices.Clone(s.params)
	for i := range params {
		if i != s.receivers {
			params[i].name = args + "." + params[i].name
		}
	}
	f.line("}\n\nfunc %s%s(%s %s.Item, %s *%s%s) {\n%s\n}\n",
		source, f.typeParamList(s), params[s.receivers].name, f.esimd(), args, argsType, s.typeArgs(), s.sourceCall(params))

	level, box := s.scope.fresh("level"), s.scope.fresh("box")
	for _, instance := range fn.Instances {
		typeArgs := brackets(join(instance.TypeArgs, f.typeName))
		f.line("var %s = %s.Kernel[%s%s]{\nName: %q,\nSource: %s%[4]s,", kernels[instance], f.esimdABI(), argsType, typeArgs, fn.Name(), source)
		f.needs(instance)
		for i, concrete := range front.Parameters(fn.Signature(instance.TypeArgs)) {
			params[i].typ = concrete.Type()
		}
		if fn.GPU {
			f.gpuField(s, instance, params, args, argsType+typeArgs)
		}
		if f.arch != "" {
			f.line("Check: %s,", f.check(fn, fields))
			before, after := f.ifFits(fn)
			f.line("Compiled: %sfunc(%s uint32, %s *%s.Box, %s *%s%s) {", before, level, box, f.esimdABI(), args, argsType, typeArgs)
			f.runBox(instance.on(f.arch), params, level, box)
			f.line("}%s,", after)
		}
		f.line("}\n")
	}
}

// runBox calls the best variant. The level is never PureGo here, so the last one needs no test.
func (f *file) runBox(variants []*Variant, params []variable, level, box string) {
	last := len(variants) - 1
	for _, v := range variants[:last] {
		f.line("if %s {\n%s\nreturn\n}", f.canRun(v, level), f.stubCall(v, params, nil, box))
	}
	f.line("%s", f.stubCall(variants[last], params, nil, box))
}

var arenaNames = map[ir.Arenas]string{ir.NoArena: "NoArena", ir.OneArena: "OneArena", ir.ArenaPerItem: "ArenaPerItem"}

// needs writes what the kernel asks of a launch on any target, so that all of them accept the same ranges.
func (f *file) needs(instance *Instance) {
	var most ir.Kernel
	if instance.GPU != nil {
		most = instance.GPU.Needs
	}
	for _, v := range instance.Variants {
		k := v.Func.Kernel
		most = ir.Kernel{
			Groups: most.Groups || k.Groups, StaticLocal: max(most.StaticLocal, k.StaticLocal), LocalBytes: max(most.LocalBytes, k.LocalBytes),
			ScratchBytes: max(most.ScratchBytes, k.ScratchBytes), Arenas: max(most.Arenas, k.Arenas), Tiles: max(most.Tiles, k.Tiles),
		}
	}
	tiles := ""
	if most.Tiles != ir.AnyTiles {
		tiles = fmt.Sprintf(", AlignedRows: true, AlignedTiles: %t", most.Tiles == ir.AlignedTiles)
	}
	f.line("Needs: %s.Needs{Groups: %t, StaticLocal: %d, LocalBytes: %d, ScratchBytes: %d, Arenas: %[1]s.%[6]s%s},",
		f.esimdABI(), most.Groups, most.StaticLocal, most.LocalBytes, most.ScratchBytes, arenaNames[most.Arenas], tiles)
}
