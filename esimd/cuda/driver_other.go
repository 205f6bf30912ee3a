//go:build !linux || android || !(amd64 || arm64)

package cuda

import (
	"fmt"
	"runtime"
)

func bind() error {
	return fmt.Errorf("it can be loaded on linux/amd64 and linux/arm64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
}

func invoke(uintptr, ...uintptr) status { panic("cuda: the driver is not loaded") }
