package difftest

import "github.com/lanes/lanes/esimd"

// Option is an Arg, which describes the next parameter, or a setting of the whole check.
type Option interface{ apply(*config) }

type config struct {
	args      []Arg
	maxSize   int
	tolerance float64
	arbitrary bool
	sameText  bool
	anyPanic  bool
	tilings   []tiling
	wholeOnly bool
	onCores   bool
	adjust    func(esimd.Range) esimd.Range
}

// linear is a function of the trial's size n.
type linear struct{ per, extra int }

func (l linear) at(n int) int { return max(l.per*n+l.extra, 0) }

// Arg says how to make a parameter, in terms of the size n of a trial. A launch has n items.
type Arg struct {
	length, rows *linear
	below        *linear
	lo, hi       float64
	alphabet     string
	sorted       bool
	value        any

	atMost, ragged, orNil, strays, punned, headers, mayRepeat bool
}

func (a Arg) apply(c *config) { c.args = append(c.args, a) }

// Common Args. Parameters that have none get Any.
var (
	Any Arg         // any values; a slice or string has n of them
	N   = Len(1, 0) // the integer n
)

// Len is a slice or string of per*n + extra values, or an integer of that value.
func Len(per, extra int) Arg { return Arg{length: &linear{per, extra}} }

// Is is the given value, which holds nothing that the kernel writes.
func Is(value any) Arg { return Arg{value: value} }

// In is Any.In.
func In(lo, hi float64) Arg { return Any.In(lo, hi) }

// In keeps every number from lo to hi, inclusive.
func (a Arg) In(lo, hi float64) Arg {
	a.lo, a.hi = lo, hi
	return a
}

// Below makes the integers indices into per*n + extra elements. In some trials one is out of range.
func (a Arg) Below(per, extra int) Arg {
	a.below = &linear{per, extra}
	return a
}

// Text draws bytes from alphabet.
func (a Arg) Text(alphabet string) Arg {
	a.alphabet = alphabet
	return a
}

// Sorted puts a slice of non-negative numbers in ascending order.
func (a Arg) Sorted() Arg {
	a.sorted = true
	return a
}

// Rows gives each inner slice of a [][]T per*n + extra values, instead of n.
func (a Arg) Rows(per, extra int) Arg {
	a.rows = &linear{per, extra}
	return a
}

// AtMost makes the length, or the integer, a limit: it is often less, or 0.
func (a Arg) AtMost() Arg {
	a.atMost = true
	return a
}

// Ragged is AtMost for each inner slice of a [][]T.
func (a Arg) Ragged() Arg {
	a.ragged = true
	return a
}

// MayRepeat passes, in a third of the trials, the first argument of the same type again.
func (a Arg) MayRepeat() Arg {
	a.mayRepeat = true
	return a
}

// OrNil makes a pointer nil in a third of the trials.
func (a Arg) OrNil() Arg {
	a.orNil = true
	return a
}

// Strays puts one of the indices of Below out of range in half of the trials, for a kernel that tests them.
func (a Arg) Strays() Arg {
	a.strays = true
	return a
}

// Punned lets floats share memory with other kinds of number, as integers always may. The kernel must store no NaN in them.
func (a Arg) Punned() Arg {
	a.punned = true
	return a
}

// Headers makes an []int, where slices overlap, a view of the headers of the last [][]T before it: row k's length is at 3*k+1.
// The kernel may lower such a length as far as 0, and must store nothing else.
func (a Arg) Headers() Arg {
	a.headers = true
	return a
}

type setting func(*config)

func (s setting) apply(c *config) { s(c) }

// UpTo leaves out the sizes above n, for a kernel whose work grows quickly.
func UpTo(n int) Option { return setting(func(c *config) { c.maxSize = n }) }

// Within lets floats differ by tolerance times the larger of 1 and their size, for a kernel marked fast.
func Within(tolerance float64) Option { return setting(func(c *config) { c.tolerance = tolerance }) }

// Arbitrary is for random kernels: they may panic in every trial.
func Arbitrary() Option { return setting(func(c *config) { c.arbitrary = true }) }

// AnyPanic relaxes the comparison after a panic: both must panic, but the values and the arguments' memory may differ.
// It is for a marked loop whose inner loop stores before a check that depends on data. A launcher needs no option.
func AnyPanic() Option { return setting(func(c *config) { c.anyPanic = true }) }

// OnCores is for a twin with a parallel loop. The trials are repeated with the loop cut as if it were long, which must happen
// in some, unless the kernel is Arbitrary. After a panic only its text must match.
func OnCores() Option { return setting(func(c *config) { c.onCores, c.sameText = true, true }) }

// SameText demands that even a launcher's panic has the very text of the source's, in every trial.
func SameText() Option { return setting(func(c *config) { c.sameText = true }) }

// tiling is a number of dimensions, and a tile of as many or none.
type tiling struct {
	dims int
	tile []int
}

// Tile launches ranges in tiles of this size, many of them partial. It may be given several times.
func Tile(items ...int) Option {
	return setting(func(c *config) { c.tilings = append(c.tilings, tiling{len(items), items}) })
}

// Untiled launches ranges of so many dimensions, without groups. Untiled(1) is the default.
func Untiled(dims int) Option {
	return setting(func(c *config) { c.tilings = append(c.tilings, tiling{dims: dims}) })
}

// WholeTiles rounds ranges up to a multiple of the tile.
func WholeTiles() Option { return setting(func(c *config) { c.wholeOnly = true }) }

// With passes each range through adjust, to add local memory, say.
func With(adjust func(esimd.Range) esimd.Range) Option {
	return setting(func(c *config) { c.adjust = adjust })
}
