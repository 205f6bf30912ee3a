package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
)

// kernel is a program as the driver compiles it when it may use any number of registers.
type kernel struct {
	function uintptr
	maxItems int // in a group, for want of registers
}

// moduleKey names a program that is compiled for so many registers, or 0 for any number.
type moduleKey struct {
	program   *engine.Program
	registers int
}

const (
	blockRegisters = 64 << 10
	registerUnit   = 8
	warpUnit       = 4 * groupframe.SubGroupSize // a block's registers are shared out among four schedulers
)

// function returns p compiled for groups of so many items.
func (q *queue) function(p *engine.Program, items int) (uintptr, error) {
	k, ok := q.kernels[p]
	if !ok {
		var err error
		if k.function, err = q.compile(moduleKey{p, 0}); err != nil {
			return 0, err
		}
		var most int32
		if err := cuFuncGetAttribute.call(uintptr(unsafe.Pointer(&most)), maxThreadsPerBlock, k.function); err != nil {
			return 0, err
		}
		k.maxItems = int(most)
		q.kernels[p] = k
	}
	if items <= k.maxItems {
		return k.function, nil
	}
	return q.compile(moduleKey{p, blockRegisters / gpuframe.Pad(items, warpUnit) &^ (registerUnit - 1)})
}

func (q *queue) compile(key moduleKey) (uintptr, error) {
	if function, ok := q.modules[key]; ok {
		return function, nil
	}
	text, log := append([]byte(key.program.PTX), 0), make([]byte, 4096)
	options := []int32{jitErrorLog, jitErrorLogSize, jitMaxRegisters}
	if key.registers == 0 {
		options = options[:2]
	}
	values := struct {
		log                *byte
		logSize, registers uintptr
	}{&log[0], uintptr(len(log)), uintptr(key.registers)}
	var module, function uintptr
	err := cuModuleLoadDataEx.call(uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&text[0])),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])), uintptr(unsafe.Pointer(&values)))
	if err := q.made(err, &module, cuModuleUnload); err != nil {
		if details := cString(log); details != "" {
			err = errors.Join(err, errors.New(details))
		}
		return 0, fmt.Errorf("%w, while compiling %s", err, key.program.Name)
	}
	entry := []byte(gpuframe.Entry + "\x00")
	if err := cuModuleGetFunction.call(uintptr(unsafe.Pointer(&function)), module, uintptr(unsafe.Pointer(&entry[0]))); err != nil {
		return 0, err
	}
	if err := cuFuncSetAttribute.call(function, maxDynamicShared, uintptr(q.device.LocalMemory)); err != nil {
		return 0, err
	}
	q.modules[key] = function
	return function, nil
}
