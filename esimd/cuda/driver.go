package cuda

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// function is an entry point of the driver. All take integers and pointers, and return a status.
type function struct {
	name    string
	address uintptr
}

var functions []*function

func declare(name string) *function {
	f := &function{name: name}
	functions = append(functions, f)
	return f
}

var (
	cuInit                    = declare("cuInit")
	cuGetErrorString          = declare("cuGetErrorString")
	cuDeviceGetCount          = declare("cuDeviceGetCount")
	cuDeviceGet               = declare("cuDeviceGet")
	cuDeviceGetName           = declare("cuDeviceGetName")
	cuDeviceGetAttribute      = declare("cuDeviceGetAttribute")
	cuDeviceTotalMem          = declare("cuDeviceTotalMem_v2")
	cuDevicePrimaryCtxRetain  = declare("cuDevicePrimaryCtxRetain")
	cuDevicePrimaryCtxRelease = declare("cuDevicePrimaryCtxRelease_v2")
	cuCtxPushCurrent          = declare("cuCtxPushCurrent_v2")
	cuCtxPopCurrent           = declare("cuCtxPopCurrent_v2")
	cuStreamCreate            = declare("cuStreamCreate")
	cuStreamDestroy           = declare("cuStreamDestroy_v2")
	cuStreamQuery             = declare("cuStreamQuery")
	cuStreamSynchronize       = declare("cuStreamSynchronize")
	cuStreamWaitEvent         = declare("cuStreamWaitEvent")
	cuEventCreate             = declare("cuEventCreate")
	cuEventDestroy            = declare("cuEventDestroy_v2")
	cuEventRecord             = declare("cuEventRecord")
	cuEventQuery              = declare("cuEventQuery")
	cuEventSynchronize        = declare("cuEventSynchronize")
	cuMemAlloc                = declare("cuMemAlloc_v2")
	cuMemFree                 = declare("cuMemFree_v2")
	cuMemGetInfo              = declare("cuMemGetInfo_v2")
	cuMemHostAlloc            = declare("cuMemHostAlloc")
	cuMemHostGetDevicePointer = declare("cuMemHostGetDevicePointer_v2")
	cuMemFreeHost             = declare("cuMemFreeHost")
	cuMemsetD8Async           = declare("cuMemsetD8Async")
	cuMemcpyHtoDAsync         = declare("cuMemcpyHtoDAsync_v2")
	cuMemcpyDtoHAsync         = declare("cuMemcpyDtoHAsync_v2")
	cuModuleLoadDataEx        = declare("cuModuleLoadDataEx")
	cuModuleUnload            = declare("cuModuleUnload")
	cuModuleGetFunction       = declare("cuModuleGetFunction")
	cuFuncGetAttribute        = declare("cuFuncGetAttribute")
	cuFuncSetAttribute        = declare("cuFuncSetAttribute")
	cuLaunchKernel            = declare("cuLaunchKernel")
)

// The driver's constants.
const (
	multiprocessorCount = 16 // attributes of a device
	capabilityMajor     = 75
	capabilityMinor     = 76
	maxSharedPerBlock   = 97

	maxThreadsPerBlock = 0 // attributes of a function
	maxDynamicShared   = 8

	jitErrorLog     = 5 // options of the compiler
	jitErrorLogSize = 6

	streamNonBlocking  = 1
	eventDisableTiming = 2
	hostDeviceMap      = 2
)

// status is what a function returns.
type status int32

const (
	statusOutOfMemory status = 2
	statusNoDevice    status = 100
	statusNotReady    status = 600
)

func (s status) Error() string {
	var text *byte
	if invoke(cuGetErrorString.address, uintptr(s), uintptr(unsafe.Pointer(&text))) != 0 || text == nil {
		return fmt.Sprintf("error %d", int32(s))
	}
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return fmt.Sprintf("%s (error %d)", unsafe.String(text, n), int32(s))
}

// Is matches the package's own errors.
func (s status) Is(target error) bool {
	return s == statusOutOfMemory && target == ErrOutOfMemory || s == statusNoDevice && target == ErrNoDevice
}

// call calls f. A pointer among args must be converted to uintptr in the call itself.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error { return f.failure(invoke(f.address, args...)) }

func (f *function) failure(s status) error {
	if s == 0 {
		return nil
	}
	return fmt.Errorf("cuda: %s: %w", f.name, s)
}

var loadDriver = sync.OnceValue(func() error {
	if err := bind(); err != nil {
		return fmt.Errorf("%w: %w", ErrNoDriver, err)
	}
	err := cuInit.call(0)
	if err != nil && !errors.Is(err, ErrNoDevice) {
		return fmt.Errorf("%w: %w", ErrNoDriver, err)
	}
	return err
})
