package fuzz

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
)

func TestASeedGivesOneKernel(t *testing.T) {
	for seed := range uint64(20) {
		assert.Equal(t, Generate(seed).String(), Generate(seed).String())
		assert.NotEqual(t, Generate(seed).edits.render(Generate(seed).body), Generate(seed).edits.render(Generate(seed+1).body))
	}
}

func TestShrinkKeepsTheFailure(t *testing.T) {
	const fault = "&^"
	test := func(_ context.Context, kernels []*Kernel) (results []kerneltest.Result, _ error) {
		for _, k := range kernels {
			result := kerneltest.Result{Status: kerneltest.Passed}
			if source, _ := k.render(); strings.Contains(source, fault) {
				result.Status = kerneltest.Failed
			}
			results = append(results, result)
		}
		return results, nil
	}
	shrunk := 0
	for _, k := range Batch(Generate, 0, 20) {
		if source, _ := k.render(); strings.Contains(source, fault) && len(source) < 2000 {
			small, _ := Shrink(t.Context(), test, k, kerneltest.Result{Status: kerneltest.Failed})
			assert.Contains(t, small.String(), fault)
			assert.Less(t, small.size(), 500, small.String())
			shrunk++
		}
	}
	require.Positive(t, shrunk)
}
