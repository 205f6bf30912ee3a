package selfcheck

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// style is a way to fill the elements that a node stands for.
type style uint8

const (
	indices   style = iota // below a limit; floats between 0 and 1
	ascending              // 0, 1, 2 and so on, below a limit
	small                  // 0 to 7
	signs                  // around 0
	uniform                // all alike
	familiar               // the function's own constants and their neighbours
	noise                  // of any size; floats are finite
	wild                   // edges, constants and noise
	styles
)

// constants is the numbers that a function mentions.
type constants struct {
	integers []int64
	floats   []float64
	lengths  []int64 // that may be the thresholds of other code
}

func constantsOf(f *ir.Func) *constants {
	c := &constants{integers: []int64{0}, floats: []float64{0, 1}}
	f.Body.Walk(func(v *ir.Value) {
		for _, arg := range v.Args {
			bits, constant := arg.Bits()
			if n := int64(bits); constant && v.Op.IsCompare() && arg.Type.Kind == ir.I64 && n >= leastThreshold && n < maxLength {
				c.lengths = append(c.lengths, n)
			}
			// What a value is compared with is the likeliest to matter.
			weight := either(v.Op.IsCompare(), 4, 1)
			switch k := arg.Type.Kind; {
			case constant && k.IsInt():
				c.integers = append(c.integers, slices.Repeat([]int64{k.Signed(bits)}, weight)...)
			case constant && k.IsFloat():
				c.floats = append(c.floats, slices.Repeat([]float64{k.Float(bits)}, weight)...)
			}
		}
	})
	return c
}

// dice is SplitMix64. Unlike those of math/rand it costs nothing to seed, so each element has its own.
type dice uint64

func (d *dice) next() uint64 {
	*d += 0x9e3779b97f4a7c15
	x := uint64(*d)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// diceFor returns the dice of the ith element of a sequence.
func diceFor(seed uint64, i int64) *dice { return new(dice(seed + uint64(i)*0xd1342543de82ef95)) }

// below returns a number from 0 to n-1, or 0 if there is none.
func (d *dice) below(n int64) int64 {
	scaled, _ := bits.Mul64(d.next(), uint64(max(n, 1)))
	return int64(scaled)
}

func (d *dice) oneIn(n int64) bool { return d.below(n) == 0 }

// fraction returns a number above 0 and at most 1.
func (d *dice) fraction() float64 { return float64(d.below(1<<53)+1) / (1 << 53) }

func oneOf[T any](d *dice, options ...T) T { return options[d.below(int64(len(options)))] }

// element returns the bits of the ith number that a choice gives.
func (c *constants) element(ch *choice, k ir.Kind, i int64) uint64 {
	s, d := ch.style, diceFor(ch.seed, i)
	switch {
	case i == ch.outlier || ch.unread > 0 && i >= ch.unread || ch.rarity > 0 && d.oneIn(ch.rarity):
		s, d = wild, diceFor(ch.outlierSeed, i)
	case s == uniform:
		d = diceFor(ch.seed, 0)
		s = oneOf(d, small, small, familiar, wild)
	}
	if k.IsFloat() {
		return k.FloatBits(c.float(d, s, k, i))
	}
	return k.Wrap(uint64(c.integer(d, s, k, i, ch.limit)))
}

func (c *constants) integer(d *dice, s style, k ir.Kind, i, limit int64) int64 {
	if s == wild && d.oneIn(2) {
		width := int64(k.Bits())
		half := int64(1) << (width / 2)
		return oneOf(d, 0, 0, 1, -1, 2, limit, limit-1, limit+1, width-1, width, half, half-1, half/2, -half/2, -half/2-1,
			k.MaxInt(), k.MaxInt()-1, k.MinInt(), k.MinInt()+1)
	}
	switch {
	case s == indices:
		return d.below(limit)
	case s == ascending:
		return min(i, max(limit-1, 0))
	case s == small:
		return d.below(8)
	case s == signs:
		return d.below(41) - 20
	case s == familiar || s == wild && d.oneIn(2):
		return oneOf(d, c.integers...) + oneOf[int64](d, 0, 0, 1, -1)
	}
	return k.Signed(d.next()) >> either(d.oneIn(2), 0, d.below(int64(k.Bits())))
}

func (c *constants) float(d *dice, s style, k ir.Kind, i int64) float64 {
	sign := oneOf(d, 1.0, -1)
	if s == wild && d.oneIn(2) {
		return math.Copysign(oneOf(d, 0, 0, 0.5, 1, 1.5, 2.5, 255.5, 65520, 0x1p23+1, 0x1p31, 0x1p32, 0x1p63, 0x1p64,
			k.Float(1), k.Float(k.FloatBits(math.Inf(1))-1), math.Inf(1), math.NaN(), math.NaN()), sign)
	}
	switch {
	case s == indices:
		return d.fraction()
	case s == ascending:
		return float64(i)
	case s == small:
		return float64(d.below(8))
	case s == signs:
		return sign * 4 * d.fraction()
	case s == familiar || s == wild && d.oneIn(2):
		return k.Float(k.FloatBits(oneOf(d, c.floats...)) + oneOf[uint64](d, 0, 0, 1))
	}
	return sign * math.Ldexp(d.fraction(), int(d.below(40))-10)
}
