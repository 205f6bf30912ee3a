package cuda

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
)

// kernel is a program as the driver has compiled it for some shapes of launch.
type kernel struct {
	functions map[gpuframe.Shape]uintptr
	maxItems  int64 // in a group of the zero shape, for want of registers
}

// A large grid is worth compiling its kernel for the size of its groups, unless sizes keep changing.
const (
	largeGrid = 1 << 15 // items
	maxShapes = 8
)

// function returns the code that runs a grid.
func (q *queue) function(ctx context.Context, j *job, g grid) (uintptr, error) {
	k := q.kernels[j.Program]
	if k == nil {
		k = &kernel{functions: map[gpuframe.Shape]uintptr{}}
		q.kernels[j.Program] = k
	}
	exact := gpuframe.Shape{Size: g.size, Aligned: j.aligned}
	if k.functions[exact] != 0 || g.edges == 0 && volume(g.groups)*volume(g.size) >= largeGrid && len(k.functions) < maxShapes {
		return q.compiled(ctx, k, j.Program, exact)
	}
	function, err := q.compiled(ctx, k, j.Program, gpuframe.Shape{})
	if err == nil && k.maxItems == 0 {
		var most int32
		err = cuFuncGetAttribute.call(uintptr(unsafe.Pointer(&most)), maxThreadsPerBlock, function)
		k.maxItems = int64(most)
	}
	if err != nil || volume(g.size) <= k.maxItems {
		return function, err
	}
	return q.compiled(ctx, k, j.Program, gpuframe.Shape{MaxItems: groupframe.MaxItems})
}

func (q *queue) compiled(ctx context.Context, k *kernel, p *engine.Program, shape gpuframe.Shape) (uintptr, error) {
	if k.functions[shape] == 0 {
		// Loading would wait as well, but not heed ctx.
		if err := q.drain(ctx); err != nil {
			return 0, err
		}
		function, err := q.compile(shape.Specialize(p.PTX))
		if err != nil {
			return 0, fmt.Errorf("compiling %s: %w", p.Name, err)
		}
		k.functions[shape] = function
	}
	return k.functions[shape], nil
}

func (q *queue) compile(ptx string) (uintptr, error) {
	text, log := append([]byte(ptx), 0), make([]byte, 4096)
	options := [...]int32{jitErrorLog, jitErrorLogSize}
	values := struct {
		log     *byte
		logSize uintptr
	}{&log[0], uintptr(len(log))}
	var module, function uintptr
	err := cuModuleLoadDataEx.call(uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&text[0])),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])), uintptr(unsafe.Pointer(&values)))
	if err := q.made(err, &module, cuModuleUnload); err != nil {
		if details := cString(log); details != "" {
			err = errors.Join(err, errors.New(details))
		}
		return 0, err
	}
	entry := []byte(gpuframe.Entry + "\x00")
	if err := cuModuleGetFunction.call(uintptr(unsafe.Pointer(&function)), module, uintptr(unsafe.Pointer(&entry[0]))); err != nil {
		return 0, err
	}
	return function, cuFuncSetAttribute.call(function, maxDynamicShared, uintptr(q.device.LocalMemory))
}
