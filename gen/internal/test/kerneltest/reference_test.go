//go:build !race && !purego && (amd64 || arm64)

package kerneltest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/scratch"
)

var (
	referenceKernel = regexp.MustCompile(`(?m)^func (\w+)(?:\[(\w) .*\])?\(it esimd\.Item, `)
	referenceUse    = regexp.MustCompile(`\bforms\((\w+)(\[[\w.\[\]]+\])?\)`)
	// By the name of a kernel's type parameter.
	referenceTypes = map[string]string{
		"T": " T=int8,int16,int32,int64,float32,float64,simd.Float16,simd.BFloat16,simd.TFloat32",
		"A": " A=[1]int32,[2]int32,[4]int32,[16]int32,[64]int32,[256]int32",
	}
)

// TestReferencePrograms runs the tests of internal/conformance on a copy in which each kernel that they launch is compiled.
// The assembly is too large to commit.
func TestReferencePrograms(t *testing.T) {
	t.Parallel()
	if out := runReference(t, "", "testdata/reference_twins.txt"); !strings.Contains(out, "/isa=") {
		t.Skip("this CPU runs no compiled code")
	}
}

// runReference returns the output of those tests. Each directive gets the options, and the file twins says where twins run.
func runReference(t *testing.T, options, twins string) string {
	m, err := scratch.New("reference")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	for name, text := range compiledReference(t, options, twins) {
		require.NoError(t, m.Write(name, text))
	}
	_, err = m.Lanes("gen")
	require.NoError(t, err)
	// Optimising the source of so many kinds of Vec takes longer than all else here.
	program, err := m.Build(*arch, "reference", "test", "-c", "-vet=off", "-gcflags=-N -l", ".")
	require.NoError(t, err)
	out, err := program.Run(t.Context(), "-test.v", "-test.skip", "TestLanesUpToDate")
	if scratch.NotRun(err) {
		t.Skip(err)
	}
	require.NoError(t, err, regexp.MustCompile(`(?m)^ *(=== RUN|--- PASS).*\n`).ReplaceAllString(out, ""))
	require.NotContains(t, out, "ParallelFor", "a kernel was launched without its twin")
	return out
}

// compiledReference returns the package's files with a directive on each kernel, and its twin in each test.
func compiledReference(t *testing.T, options, twins string) map[string]string {
	paths, err := filepath.Glob("../../../../internal/conformance/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	files, launched := map[string]string{}, map[string]bool{}
	for _, path := range append(paths, twins) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, use := range referenceUse.FindAllStringSubmatch(string(text), -1) {
			launched[use[1]] = true
		}
		files[strings.Replace(filepath.Base(path), ".txt", "_test.go", 1)] = referenceUse.ReplaceAllString(string(text), "$0.with(${1}Twin$2)")
	}
	for name, text := range files {
		files[name] = referenceKernel.ReplaceAllStringFunc(text, func(head string) string {
			if match := referenceKernel.FindStringSubmatch(head); launched[match[1]] {
				return "//lanes:compile " + match[1] + "Twin" + options + referenceTypes[match[2]] + "\n" + head
			}
			return head
		})
	}
	return files
}
