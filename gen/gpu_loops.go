package gen

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/ptx"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/outline"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/itemloops"
	"github.com/lanes/lanes/gen/internal/pass/parallel"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/twin"
	"github.com/lanes/lanes/internal/loopframe"
)

// compileLoopForGPU maps a parallel loop to a kernel. Teams meet at barriers, so they are used only if all their threads are proved to get there.
func (u *unit) compileLoopForGPU(f *ir.Func, params []ptx.Param) (*ptx.Kernel, parallel.Mapping, error) {
	f, err := pass.Apply(f, pipeline.BeforeParallel())
	if err != nil {
		return nil, parallel.Mapping{}, err
	}
	kernel, mapping := parallel.ToKernel(f, true)
	if itemloops.Verify(kernel) != nil {
		kernel, mapping = parallel.ToKernel(f, false)
	}
	var grid [parallel.GridParams]ptx.Param
	grid[parallel.PartialsParam].Align = loopframe.SlotSize
	code, err := ptx.Compile(kernel, slices.Concat(params, grid[:]), u.comment)
	return code, mapping, err
}

// refuseIdleGPU refuses the option gpu on a function that has nothing for one.
func refuseIdleGPU(f *twin.Function) error {
	if !f.GPU || f.Kernel {
		return nil
	}
	return ir.Errorf(f.Pos, "gpu needs a loop with //lanes:parallel, a call of a function with gpu, or esimd.Item as the first parameter")
}

// refuseHostAccess refuses a loop if the CPU, which starts it, would have to look into a slice on the GPU.
func refuseHostAccess(spread *ir.Spread, args []front.Arg) error {
	for _, use := range spread.Apart {
		if use.Param >= 0 && args[use.Param].Part == front.Data {
			return ir.Errorf(use.Pos, "on a GPU no element of a slice may decide the bounds of a parallel loop or the places of its stores, "+
				"or be used after its last whole iteration: load it into a variable in front of the loop, store by the counters, and count by a constant step")
		}
	}
	return nil
}

// findElements notes where the statements that Go runs index a slice that may be on a GPU.
func (u *unit) findElements(f *twin.Function) error {
	callsGPU := false
	elements, err := f.Outline.Elements(func(callee *types.Func) bool {
		other := u.TwinFor(f, callee)
		callsGPU = callsGPU || other != nil && other.GPU
		return other != nil && other.GPU
	})
	f.Outline.OnDevice = elements
	if err == nil && !callsGPU && !slices.ContainsFunc(f.Outline.Regions, func(r *outline.Region) bool { return r.Parallel }) {
		return refuseIdleGPU(f)
	}
	return err
}
