// Package cuda runs work-item kernels on NVIDIA GPUs. A kernel needs gpu in its directive, and nothing else changes:
//
//	q, err := cuda.NewQueue(0)
//	...
//	defer q.Close()
//	err = Saxpy(ctx, q, esimd.Over(len(x)), a, x, y)
//
// It needs Linux on amd64 or arm64, the NVIDIA driver, and a GPU of compute capability 7.0 or later; it needs neither cgo
// nor the CUDA toolkit. The driver is loaded by the first call, and compiles each kernel at its first launch.
package cuda

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/internal/engine"
)

// Errors that calls wrap with the details. Test for them with errors.Is.
var (
	// ErrNoDriver reports that the NVIDIA driver cannot be loaded or started.
	ErrNoDriver = errors.New("cuda: no usable NVIDIA driver")
	// ErrNoDevice reports that there is no GPU, or none with the given number.
	ErrNoDevice = errors.New("cuda: no such device")
	// ErrOutOfMemory reports that the GPU has too little free memory.
	ErrOutOfMemory = errors.New("cuda: out of device memory")
)

// Device describes a GPU.
type Device struct {
	Index           int // for NewQueue
	Name            string
	Memory          int // in bytes
	Multiprocessors int
	Major, Minor    int // the compute capability
	LocalMemory     int // the most bytes that a group can have
}

func (d Device) String() string {
	return fmt.Sprintf("%s (device %d, compute capability %d.%d, %d MiB)", d.Name, d.Index, d.Major, d.Minor, d.Memory>>20)
}

// Devices lists the GPUs. If there are none it fails, with [ErrNoDriver] or [ErrNoDevice].
func Devices() ([]Device, error) {
	if err := loadDriver(); err != nil {
		return nil, err
	}
	var count int32
	if err := cuDeviceGetCount.call(uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, fmt.Errorf("%w: the driver finds no GPU", ErrNoDevice)
	}
	devices := make([]Device, count)
	for i := range devices {
		if err := devices[i].query(i); err != nil {
			return nil, err
		}
	}
	return devices, nil
}

func deviceHandle(index int) (uintptr, error) {
	var handle int32
	err := cuDeviceGet.call(uintptr(unsafe.Pointer(&handle)), uintptr(index))
	return uintptr(handle), err
}

func (d *Device) query(index int) error {
	handle, err := deviceHandle(index)
	if err != nil {
		return err
	}
	attribute := func(into *int, which uintptr) error {
		var value int32
		err := cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&value)), which, handle)
		*into = int(value)
		return err
	}
	var name [256]byte
	err = errors.Join(
		cuDeviceGetName.call(uintptr(unsafe.Pointer(&name)), uintptr(len(name)), handle),
		cuDeviceTotalMem.call(uintptr(unsafe.Pointer(&d.Memory)), handle),
		attribute(&d.Multiprocessors, multiprocessorCount),
		attribute(&d.Major, capabilityMajor),
		attribute(&d.Minor, capabilityMinor),
		attribute(&d.LocalMemory, maxSharedPerBlock))
	d.Index, d.Name = index, cString(name[:])
	return err
}

func cString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}

// oldestMajor is the compute capability that generated PTX asks for.
const oldestMajor = 7

// NewQueue returns a queue on the GPU with the given [Device.Index]. Close it to free its buffers.
// It takes calls from many goroutines, and does their work in order.
func NewQueue(device int) (*esimd.Queue, error) {
	devices, err := Devices()
	switch {
	case err != nil:
		return nil, err
	case device < 0 || device >= len(devices):
		return nil, fmt.Errorf("%w: asked for number %d, and the driver finds %d", ErrNoDevice, device, len(devices))
	case devices[device].Major < oldestMajor:
		return nil, fmt.Errorf("%w: %v is older than compute capability %d.0", esimd.ErrUnsupported, devices[device], oldestMajor)
	}
	public := esimd.NewQueue()
	q, err := open(devices[device], (*engine.Queue)(public))
	if err != nil {
		return nil, err
	}
	q.owner.Attach(q)
	return public, nil
}
