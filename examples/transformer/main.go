// Command transformer generates tokens with a language model of random weights, on all cores or on a GPU.
// Its arithmetic is plain loops with //lanes:parallel. It checks its logits against those loops as plain Go,
// and compares its speed with the memory's, which bounds it: each token reads every matrix.
//
//	go run ./examples/transformer -size large -weights q4 -device cuda
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/signal"
	"time"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
)

type options struct {
	device, weights, size string
	shape                 shape // a field that is not 0 replaces that of the size
	tokens, checked       int
	probeMB               int
	seed                  uint64
}

func main() {
	var o options
	flag.StringVar(&o.device, "device", "cpu", "where to run: cpu or cuda")
	flag.StringVar(&o.weights, "weights", "f32", "how to store the matrices: f32, bf16, q8 or q4")
	flag.StringVar(&o.size, "size", "small", "small (28 million weights) or large (a billion)")
	flag.IntVar(&o.shape.dim, "dim", 0, "the width of the residual stream (default from -size)")
	flag.IntVar(&o.shape.hidden, "hidden", 0, "the width of the feed-forward layers (default from -size)")
	flag.IntVar(&o.shape.layers, "layers", 0, "how many layers (default from -size)")
	flag.IntVar(&o.shape.heads, "heads", 0, "how many heads of queries (default from -size)")
	flag.IntVar(&o.shape.kvHeads, "kv-heads", 0, "how many heads of keys and values (default from -size)")
	flag.IntVar(&o.shape.vocabulary, "vocabulary", 0, "how many different tokens (default from -size)")
	flag.IntVar(&o.tokens, "tokens", 64, "how many tokens to generate")
	flag.IntVar(&o.checked, "check", 3, "after how many tokens to compare the logits with plain Go's, which has one core; 0 for never")
	flag.IntVar(&o.probeMB, "probe", 0, "the MB of the array that measures bandwidth (default that of the matrices, within 256 to 2000)")
	flag.Uint64Var(&o.seed, "seed", 1, "of the weights")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("transformer: ")
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q: there are only flags", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	if err := o.complete(); err != nil {
		return err
	}
	q, err := open(o.device)
	if err != nil {
		return err
	}
	return errors.Join(report(ctx, q, o, out), q.Close())
}

// complete fills in the shape, and validates the options.
func (o *options) complete() error {
	const maxTokens, maxProbeMB = 1 << 20, 1 << 16
	base, knownSize := shapes[o.size]
	_, knownWeights := formats[o.weights]
	switch {
	case !knownSize:
		return fmt.Errorf("-size is %q; it must be small or large", o.size)
	case !knownWeights:
		return fmt.Errorf("-weights is %q; it must be f32, bf16, q8 or q4", o.weights)
	case o.tokens < 1 || o.tokens > maxTokens:
		return fmt.Errorf("-tokens is %d; it must be from 1 to %d", o.tokens, maxTokens)
	case o.checked < 0:
		return fmt.Errorf("-check is %d; it must not be negative", o.checked)
	case o.probeMB < 0 || o.probeMB > maxProbeMB:
		return fmt.Errorf("-probe is %d; it must be from 1 to %d", o.probeMB, maxProbeMB)
	}
	s := o.shape
	o.shape = shape{
		dim: cmp.Or(s.dim, base.dim), hidden: cmp.Or(s.hidden, base.hidden), layers: cmp.Or(s.layers, base.layers),
		heads: cmp.Or(s.heads, base.heads), kvHeads: cmp.Or(s.kvHeads, base.kvHeads), vocabulary: cmp.Or(s.vocabulary, base.vocabulary),
	}
	o.checked = min(o.checked, o.tokens)
	return o.shape.validate()
}

func open(device string) (*esimd.Queue, error) {
	switch device {
	case "cpu":
		return esimd.NewQueue(), nil
	case "cuda":
		return cuda.NewQueue(0)
	}
	return nil, fmt.Errorf("-device is %q; it must be cpu or cuda", device)
}

func (o *options) newModel(ctx context.Context, q *esimd.Queue) (*model, error) {
	return newModel(ctx, q, o.shape, formats[o.weights], o.tokens, o.seed)
}

func report(ctx context.Context, q *esimd.Queue, o options, out io.Writer) error {
	const first, shown = 0, 12
	m, err := o.newModel(ctx, q)
	if err != nil {
		return err
	}
	// A GPU compiles each loop at its first launch.
	if _, err := m.generate(ctx, first, 1); err != nil {
		return err
	}
	start := time.Now()
	tokens, err := m.generate(ctx, first, o.tokens)
	if err != nil {
		return err
	}
	perToken := time.Since(start) / time.Duration(o.tokens)
	inProducts, err := fastest(ctx, q, func() error { return m.products(ctx) })
	if err != nil {
		return err
	}
	bytes := m.matrixBytes()
	limit, err := bandwidth(ctx, q, cmp.Or(o.probeMB*1e6, min(max(bytes, 256e6), 2000e6)))
	if err != nil {
		return err
	}
	share := func(d time.Duration) string {
		rate := float64(bytes) / d.Seconds()
		return fmt.Sprintf("%.1f GB/s, %.0f%% of the bandwidth", rate/1e9, 100*rate/limit)
	}
	_, err = fmt.Fprintf(out, "model:     %.1f MB of %s matrices on %s\nstarts:    %v\nbandwidth: %.1f GB/s\noverall:   %s, %.1f tokens a second\nproducts:  %s\n",
		float64(bytes)/1e6, o.weights, o.device, tokens[:min(len(tokens), shown)], limit/1e9, share(perToken), 1/perToken.Seconds(), share(inProducts))
	if err != nil || o.checked == 0 {
		return err
	}
	difference, err := check(ctx, m, o, tokens[:o.checked])
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "logits:    within %.1e of plain Go's after %d tokens\n", difference, o.checked)
	return err
}

// check returns how far m's logits after the tokens are from plain Go's, and an error if that is too far.
func check(ctx context.Context, m *model, o options, tokens []int) (float64, error) {
	got, err := m.logitsAfter(ctx, tokens)
	if err == nil && o.device != "cpu" {
		m, err = o.newModel(ctx, esimd.Default())
	}
	if err != nil {
		return 0, err
	}
	want, err := inPlainGo(ctx, m, tokens)
	if err != nil {
		return 0, err
	}
	difference, tolerance := distance(got, want), formats[o.weights].tolerance
	if math.IsNaN(difference) || difference > tolerance {
		return 0, fmt.Errorf("the logits differ from plain Go's by %.1e of their size, and only %.0e is rounding", difference, tolerance)
	}
	return difference, nil
}

// inPlainGo is logitsAfter with each twin calling its source.
func inPlainGo(ctx context.Context, m *model, tokens []int) ([]float32, error) {
	restore, err := asm.Use(asm.PureGo)
	if err != nil {
		return nil, err
	}
	defer restore()
	return m.logitsAfter(ctx, tokens)
}

// distance returns the length of got-want over that of want.
func distance(got, want []float32) float64 {
	var wrong, whole float64
	for i, w := range want {
		wrong, whole = math.Hypot(wrong, float64(got[i]-w)), math.Hypot(whole, float64(w))
	}
	return wrong / whole
}
