package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
)

// A shape is the sizes of a model.
type shape struct{ dim, hidden, layers, heads, kvHeads, vocabulary int }

var shapes = map[string]shape{
	"small": {dim: 512, hidden: 1408, layers: 8, heads: 8, kvHeads: 4, vocabulary: 8192},
	"large": {dim: 2048, hidden: 5632, layers: 22, heads: 32, kvHeads: 4, vocabulary: 32000},
}

func (s shape) validate() error {
	const most = 1 << 20
	switch {
	case min(s.dim, s.hidden, s.layers, s.heads, s.kvHeads, s.vocabulary) < 1 || max(s.dim, s.hidden, s.layers, s.heads, s.kvHeads, s.vocabulary) > most:
		return fmt.Errorf("-dim, -hidden, -layers, -heads, -kv-heads and -vocabulary must be from 1 to %d", most)
	case s.dim%blockSize != 0 || s.hidden%blockSize != 0:
		return fmt.Errorf("-dim is %d and -hidden is %d; both must be multiples of %d", s.dim, s.hidden, blockSize)
	case s.dim%(2*s.heads) != 0:
		return fmt.Errorf("-dim is %d; it must be a multiple of twice -heads, which is %d", s.dim, s.heads)
	case s.heads%s.kvHeads != 0:
		return fmt.Errorf("-heads is %d; it must be a multiple of -kv-heads, which is %d", s.heads, s.kvHeads)
	}
	return nil
}

func (s shape) headSize() int { return s.dim / s.heads }
func (s shape) kvDim() int    { return s.kvHeads * s.headSize() }

// A model is a decoder of the Llama family, with the state of one sequence.
type model struct {
	shape
	q          *esimd.Queue
	embeddings *esimd.Buffer[simd.BFloat16]
	cos, sin   vector // of the rotary embedding, with a row for each position
	stack      []layer
	finalGain  vector
	classifier matrix

	// x is the residual stream, and delta what is yet to be added to it.
	x, delta, zeros, normal, qkv, scores, attended, gateUp, gated, logits vector
}

// Matrices that have the same input are stacked, so that they take one product.
type layer struct {
	attentionGain, feedForwardGain vector
	qkv, output, gateUp, down      matrix
	keys, values                   vector
}

// newModel makes a model on q with room for so many positions. A seed gives the same weights on every device.
func newModel(ctx context.Context, q *esimd.Queue, s shape, f format, positions int, seed uint64) (*model, error) {
	l := &loader{ctx: ctx, q: q, seeds: rand.New(rand.NewPCG(seed, 0))}
	floats := func(n int) vector { return buffer[float32](l, n) }
	gain := func() vector { return l.random(s.dim, 1, 0.25) }
	qkvDim := s.dim + 2*s.kvDim()
	l.staging = floats(max(s.vocabulary, qkvDim, 2*s.hidden) * s.dim)
	m := &model{
		shape: s, q: q, cos: floats(positions * s.headSize() / 2), sin: floats(positions * s.headSize() / 2),
		embeddings: converted(l, s.vocabulary*s.dim, 1, reachFor(1), ToBF16On),
		finalGain:  gain(), classifier: f.matrix(l, s.vocabulary, s.dim),
		x: floats(s.dim), delta: floats(s.dim), zeros: floats(s.dim), normal: floats(s.dim),
		qkv: floats(qkvDim), scores: floats(s.heads * positions), attended: floats(s.dim),
		gateUp: floats(2 * s.hidden), gated: floats(s.hidden), logits: floats(s.vocabulary),
	}
	for range s.layers {
		m.stack = append(m.stack, layer{
			attentionGain: gain(), qkv: f.matrix(l, qkvDim, s.dim), output: f.matrix(l, s.dim, s.dim),
			feedForwardGain: gain(), gateUp: f.matrix(l, 2*s.hidden, s.dim), down: f.matrix(l, s.dim, s.hidden),
			keys: floats(positions * s.kvDim()), values: floats(positions * s.kvDim()),
		})
	}
	if l.err != nil {
		return nil, l.err
	}
	cos, sin := angles(positions, s.headSize()/2)
	return m, errors.Join(m.cos.Write(ctx, cos), m.sin.Write(ctx, sin), l.staging.Close())
}

// angles returns the tables of the rotary embedding for heads of so many pairs.
func angles(positions, pairs int) (cos, sin []float32) {
	const base = 10000
	for position := range positions {
		for i := range pairs {
			s, c := math.Sincos(float64(position) * math.Pow(base, -float64(i)/float64(pairs)))
			cos, sin = append(cos, float32(c)), append(sin, float32(s))
		}
	}
	return cos, sin
}

// forward sets m.logits for what follows the token at a position. The positions before it must have been through.
// On a GPU it only queues the work.
func (m *model) forward(ctx context.Context, token, position int) error {
	q, keyEnd, pairs := m.q, m.dim+m.kvDim(), m.headSize()/2
	cos, sin := m.cos.Slice(position*pairs, (position+1)*pairs), m.sin.Slice(position*pairs, (position+1)*pairs)
	query, key, value := m.qkv.Slice(0, m.dim), m.qkv.Slice(m.dim, keyEnd), m.qkv.Slice(keyEnd, m.qkv.Len())
	queryAndKey := m.qkv.Slice(0, keyEnd)
	gate, up := m.gateUp.Slice(0, m.hidden), m.gateUp.Slice(m.hidden, 2*m.hidden)

	err, delta := EmbedOn(ctx, q, m.x, m.embeddings, token), m.zeros
	for _, l := range m.stack {
		err = cmp.Or(err,
			AddAndNormalizeOn(ctx, q, m.normal, m.x, delta, l.attentionGain),
			l.qkv.times(ctx, m.qkv, m.normal),
			RotateOn(ctx, q, queryAndKey, cos, sin),
			RememberOn(ctx, q, l.keys, l.values, key, value, position),
			AttendOn(ctx, q, m.attended, m.scores, query, l.keys, l.values, m.heads, m.kvHeads, position+1),
			l.output.times(ctx, m.delta, m.attended),

			AddAndNormalizeOn(ctx, q, m.normal, m.x, m.delta, l.feedForwardGain),
			l.gateUp.times(ctx, m.gateUp, m.normal),
			SwiGLUOn(ctx, q, m.gated, gate, up),
			l.down.times(ctx, m.delta, m.gated),
		)
		delta = m.delta
	}
	return cmp.Or(err, AddAndNormalizeOn(ctx, q, m.normal, m.x, delta, m.finalGain), m.classifier.times(ctx, m.logits, m.normal))
}

// generate returns first and n more tokens, each the likeliest after those before it.
func (m *model) generate(ctx context.Context, first, n int) ([]int, error) {
	tokens := []int{first}
	for position := range n {
		if err := m.forward(ctx, tokens[position], position); err != nil {
			return nil, err
		}
		next, err := LikeliestOn(ctx, m.q, m.logits)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, next)
	}
	return tokens, nil
}

// logitsAfter returns the logits for what follows the tokens.
func (m *model) logitsAfter(ctx context.Context, tokens []int) ([]float32, error) {
	for position, token := range tokens {
		if err := m.forward(ctx, token, position); err != nil {
			return nil, err
		}
	}
	logits := make([]float32, m.vocabulary)
	return logits, m.logits.Read(ctx, logits)
}

// products makes only the matrix-vector products of a forward pass, to time them.
func (m *model) products(ctx context.Context) (err error) {
	for _, l := range m.stack {
		err = cmp.Or(err,
			l.qkv.times(ctx, m.qkv, m.normal), l.output.times(ctx, m.delta, m.attended),
			l.gateUp.times(ctx, m.gateUp, m.normal), l.down.times(ctx, m.delta, m.gated),
		)
	}
	return cmp.Or(err, m.classifier.times(ctx, m.logits, m.normal))
}

// matrixBytes returns the size of the matrices, all of which a forward pass reads.
func (m *model) matrixBytes() int {
	bytes := m.classifier.bytes
	for _, l := range m.stack {
		bytes += l.qkv.bytes + l.output.bytes + l.gateUp.bytes + l.down.bytes
	}
	return bytes
}
