package main

import (
	"math"

	"github.com/lanes/lanes/simd"
	"github.com/lanes/lanes/simd/vmath"
)

//go:generate go tool lanes gen

// The loops with //lanes:simd are short, or take little of the time. The mark spares them the code that long ones get.

// embed sets x to a token's row of the table.
//
//lanes:compile Embed gpu
func embed(x []float32, table []simd.BFloat16, token int) {
	row := table[token*len(x):][:len(x)]
	//lanes:parallel
	for i, v := range row {
		x[i] = v.Float32()
	}
}

// addAndNormalize adds delta to each row of x, and sets out to that row over its root mean square, times gain.
// A row is one iteration, so that on a GPU its sum never travels to the CPU.
//
//lanes:compile AddAndNormalize fast gpu
func addAndNormalize(out, x, delta, gain []float32) {
	const epsilon = 1e-5
	n := len(gain)
	//lanes:parallel
	for r := range len(x) / n {
		out, x, delta := out[r*n:][:n], x[r*n:][:n], delta[r*n:][:n]
		var squares float32
		//lanes:simd 16
		for i := range x {
			x[i] += delta[i]
			squares += x[i] * x[i]
		}
		scale := 1 / vmath.Sqrt(squares/float32(n)+epsilon)
		//lanes:simd 16
		for i := range out {
			out[i] = x[i] * scale * gain[i]
		}
	}
}

// rotate is the rotary embedding. Elements i of the two halves of a head are a point, which turns by angle i.
//
//lanes:compile Rotate fast gpu
func rotate(heads, cos, sin []float32) {
	half := len(cos)
	//lanes:parallel
	for h := range len(heads) / (2 * half) {
		head := heads[h*2*half:][:2*half]
		//lanes:simd 16
		for i := range half {
			x, y := head[i], head[half+i]
			head[i], head[half+i] = x*cos[i]-y*sin[i], x*sin[i]+y*cos[i]
		}
	}
}

// remember puts a position's key and value into the caches, which have a row for each position.
//
//lanes:compile Remember gpu
func remember(keys, values, key, value []float32, position int) {
	n := len(key)
	keys, values = keys[position*n:][:n], values[position*n:][:n]
	//lanes:parallel
	for i := range key {
		keys[i], values[i] = key[i], value[i]
	}
}

// attend lets each head of the query attend to the first positions of the caches. Neighbouring heads share one of their kvHeads.
// Scores is scratch, with room for each head and position.
//
//lanes:compile Attend fast gpu
func attend(out, scores, query, keys, values []float32, heads, kvHeads, positions int) {
	size := len(query) / heads
	group, stride, scale := heads/kvHeads, kvHeads*size, 1/vmath.Sqrt(float32(size))
	//lanes:parallel
	for h := range heads {
		out, scores, query := out[h*size:][:size], scores[h*positions:][:positions], query[h*size:][:size]
		shared := h / group * size
		for t := range scores {
			var dot float32
			//lanes:simd 16
			for i, k := range keys[t*stride+shared:][:size] {
				dot += query[i] * k
			}
			scores[t] = dot * scale
		}
		most, total := scores[0], float32(0)
		//lanes:simd 16
		for _, s := range scores {
			most = max(most, s)
		}
		//lanes:simd 16
		for t, s := range scores {
			scores[t] = vmath.Exp(s - most)
			total += scores[t]
		}
		for i := range out {
			var sum float32
			for t, s := range scores {
				sum += s * values[t*stride+shared+i]
			}
			out[i] = sum / total
		}
	}
}

// swiGLU multiplies up by the SiLU of gate.
//
//lanes:compile SwiGLU fast gpu
func swiGLU(out, gate, up []float32) {
	//lanes:parallel
	for i, g := range gate {
		out[i] = g / (1 + vmath.Exp(-g)) * up[i]
	}
}

// likeliest returns the token with the greatest logit.
//
//lanes:compile Likeliest gpu
func likeliest(logits []float32) (token int) {
	best := float32(-math.MaxFloat32)
	//lanes:parallel
	for i, v := range logits {
		if v > best {
			best, token = v, i
		}
	}
	return token
}
