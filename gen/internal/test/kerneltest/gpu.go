package kerneltest

import (
	"maps"
	"regexp"

	"github.com/lanes/lanes/gen/internal/test/scratch"
)

var directiveLine = regexp.MustCompile(`(?m)^//lanes:compile \w+`)

// OnGPU returns a package of work-item kernels with each marked gpu, and with tests that compare them there.
// Without a GPU they are skipped.
func (p *Package) OnGPU() *Package {
	marked := &Package{Name: p.Name, Kernels: p.Kernels, files: maps.Clone(p.files)}
	for name, text := range p.files {
		marked.files[name] = directiveLine.ReplaceAllString(text, "$0 gpu")
	}
	marked.files["on_gpu_test.go"] = "package " + p.Name + `

import (
	"` + scratch.Lanes + `/gen/internal/test/difftest"
	"` + scratch.Lanes + `/internal/gputest"
)

func init() { difftest.Device = gputest.Queue }
`
	return marked
}
