package kerneltest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	message  = regexp.MustCompile(`(?m)^\S+\.go:\d+:\d+: .*\n(?:\t.*\n)*`) // with its indented notes
	position = regexp.MustCompile(`(\w+\.go):(\d+):\d+: `)
)

// blame gives each message of a failed build to the first kernel that it points into, and reports whether any did.
func (r *runner) blame(kernels []Kernel, err error) (found bool) {
	for _, text := range message.FindAllString(err.Error(), -1) {
		for _, at := range position.FindAllStringSubmatch(text, -1) {
			line, _ := strconv.Atoi(at[2])
			twin := r.pkg.twinAt(at[1], line)
			// A fault in a generated file names the kernel's symbol.
			if i := slices.IndexFunc(kernels, func(k Kernel) bool { return k.Twin == twin || strings.Contains(text, "_"+k.Twin+"_") }); i >= 0 {
				twin = kernels[i].Twin
				r.Results[twin], found = Result{Refused, r.Results[twin].Output + text}, true
				break
			}
		}
	}
	return found
}

// twinAt returns the kernel that holds a line, or that has the file to itself, or "".
func (p *Package) twinAt(file string, line int) string {
	inFile := slices.DeleteFunc(slices.Clone(p.Kernels), func(k Kernel) bool { return k.file != file })
	for _, k := range inFile {
		if len(inFile) == 1 || k.first <= line && line <= k.last {
			return k.Twin
		}
	}
	return ""
}

// bisect finds which of kernels make the build fail with err.
func (r *runner) bisect(kernels []Kernel, err error) {
	if len(kernels) == 1 {
		r.Results[kernels[0].Twin] = Result{Refused, err.Error()}
		return
	}
	for half := range slices.Chunk(kernels, (len(kernels)+1)/2) {
		if err := r.build(half); err != nil {
			r.bisect(half, err)
		}
	}
}
