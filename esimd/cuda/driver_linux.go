//go:build (amd64 || arm64) && !android

package cuda

import "github.com/ebitengine/purego"

// bind loads the driver's library and finds its functions.
func bind() error {
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	for i := 0; err == nil && i < len(functions); i++ {
		functions[i].address, err = purego.Dlsym(library, functions[i].name)
	}
	return err
}

//go:uintptrescapes
func invoke(address uintptr, args ...uintptr) status {
	result, _, _ := purego.SyscallN(address, args...)
	return status(result)
}
