package main

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/gputest"
)

func tinyOptions(weights string) options {
	return options{
		device: "cpu", weights: weights, size: "small", tokens: 20, checked: 20, probeMB: 1, seed: 7,
		shape: shape{dim: 96, hidden: 160, layers: 2, heads: 4, kvHeads: 2, vocabulary: 301},
	}
}

// A seed gives each format the same weights, but for rounding.
func TestEachFormatIsNearFloat32InPlainGo(t *testing.T) {
	tokens, o := []int{5, 300, 0, 17, 5}, tinyOptions("f32")
	exact, err := o.newModel(t.Context(), esimd.Default())
	require.NoError(t, err)
	want, err := inPlainGo(t.Context(), exact, tokens)
	require.NoError(t, err)
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		for weights, rounding := range map[string]float64{"f32": 1e-5, "bf16": 0.01, "q8": 0.03, "q4": 0.3} {
			o := tinyOptions(weights)
			m, err := o.newModel(t.Context(), q)
			require.NoError(t, err)
			got, err := m.logitsAfter(t.Context(), tokens)
			require.NoError(t, err)
			assert.Less(t, distance(got, want), rounding, weights)
		}
	})
}

func TestAttendAveragesTheValuesOfItsGroup(t *testing.T) {
	// Heads of one element. A score of ln 3 beside one of 0 gets three quarters.
	ln3, out := float32(math.Log(3)), make([]float32, 4)
	query, keys, values := []float32{ln3, 0, ln3, 0}, []float32{0, 1, 1, 0}, []float32{4, 40, 8, 80}
	Attend(out, make([]float32, 8), query, keys, values, 4, 2, 2)
	assert.InDeltaSlice(t, []float32{7, 6, 50, 60}, out, 1e-4)
}

func TestRun(t *testing.T) {
	for _, device := range []string{"cpu", "cuda"} {
		t.Run(device, func(t *testing.T) {
			if device == "cuda" {
				gputest.Queue(t)
			}
			for weights := range formats {
				o, out := tinyOptions(weights), &strings.Builder{}
				o.device = device
				require.NoError(t, run(t.Context(), o, out), weights)
				assert.Contains(t, out.String(), "tokens a second")
				assert.Contains(t, out.String(), "of plain Go's after 20 tokens")
			}
		})
	}
}

func TestCheckNoticesOtherLogits(t *testing.T) {
	o := tinyOptions("q4")
	m, err := o.newModel(t.Context(), esimd.Default())
	require.NoError(t, err)
	o.device = "cuda" // so that it makes a model of its own
	o.seed++
	_, err = check(t.Context(), m, o, []int{1})
	assert.ErrorContains(t, err, "the logits differ")
}

func TestBadFlags(t *testing.T) {
	for want, spoil := range map[string]func(*options){
		"cpu or cuda":           func(o *options) { o.device = "tpu" },
		"f32, bf16, q8 or q4":   func(o *options) { o.weights = "q2" },
		"small or large":        func(o *options) { o.size = "huge" },
		"-tokens is 0":          func(o *options) { o.tokens = 0 },
		"-check is -1":          func(o *options) { o.checked = -1 },
		"-probe is -1":          func(o *options) { o.probeMB = -1 },
		"must be from 1 to":     func(o *options) { o.shape.layers = -1 },
		"multiples of 32":       func(o *options) { o.shape.hidden = 100 },
		"twice -heads":          func(o *options) { o.shape.heads = 32 },
		"multiple of -kv-heads": func(o *options) { o.shape.kvHeads = 3 },
		"over the limit":        func(o *options) { o.shape.dim, o.shape.vocabulary = 1<<20, 1<<20 },
	} {
		o := tinyOptions("f32")
		spoil(&o)
		assert.ErrorContains(t, run(t.Context(), o, io.Discard), want)
	}
}
