package arm64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// picks says for each byte of a result which byte of the concatenated sources it is.
type picks [vectorBytes]int

// The picks that are not a byte of a source.
const (
	anyByte = -1 - iota
	zeroByte
)

// shuffler looks for the cheapest way to pick bytes from registers.
type shuffler struct {
	*selector
	sources []mach.Operand
	want    picks
}

func (s *selector) shuffle(v *ir.Value) mach.Operand {
	if f, ok := s.structures.fields[v]; ok {
		return f.access.regs[f.index].Value()
	}
	if joinsNarrowings(v) {
		return s.narrow(v.Args)
	}
	h, size := shuffler{selector: s}, v.Type.Kind.Size()
	for i := range h.want {
		h.want[i] = anyByte
	}
	for i, l := range lanesOf(v) {
		for b := range size {
			if l.from != nil {
				h.want[i*size+b] = h.source(s.Reg(l.from))*vectorBytes + l.at*size + b
			} else if v.Table[i] == ir.Zero {
				h.want[i*size+b] = zeroByte
			}
		}
	}
	if len(h.sources) == 0 {
		return s.Bytes(nil)
	}
	if x, ok := h.inOne(); ok {
		return x
	}
	if x, ok := h.byInserts(); ok {
		return x
	}
	return h.byTable()
}

func joinsNarrowings(v *ir.Value) bool {
	first := v.Args[0]
	for i, pick := range v.Table {
		if pick != uint64(i) && pick != ir.AnyLane {
			return false
		}
	}
	return !slices.ContainsFunc(v.Args, func(x *ir.Value) bool {
		return !isNarrowing(x) || x.Op != first.Op || x.Type != first.Type ||
			x.Args[0].Type != first.Args[0].Type || x.Args[0].Type.Size() != vectorBytes
	}) && len(v.Args)*first.Type.Size() <= vectorBytes
}

func (h *shuffler) source(x mach.Operand) int {
	if !slices.Contains(h.sources, x) {
		h.sources = append(h.sources, x)
	}
	return slices.Index(h.sources, x)
}

// pattern is an instruction that picks bytes from two registers, or from one.
type pattern struct {
	name     string
	kind     ir.Kind
	gives    picks
	operands int
	imm      []mach.Operand
}

var patterns = allPatterns()

func allPatterns() (all []pattern) {
	for k := ir.I64; k >= ir.I8; k-- {
		size, n := k.Size(), vectorBytes/k.Size()
		add := func(name string, operands int, from func(lane int) int, imm ...mach.Operand) {
			p := pattern{name: name, kind: k, operands: operands, imm: imm}
			for b := range p.gives {
				p.gives[b] = from(b/size)*size + b%size
			}
			all = append(all, p)
		}
		for at := range n {
			add("dup/lane", 1, func(int) int { return at }, imm(at))
		}
		for part, digit := range []string{"1", "2"} {
			add("zip"+digit, 2, func(i int) int { return i%2*n + i/2 + part*n/2 })
			add("uzp"+digit, 2, func(i int) int { return 2*i + part })
			add("trn"+digit, 2, func(i int) int { return i%2*n + i&^1 + part })
		}
		for i, name := range []string{"rev16", "rev32", "rev64"} {
			if group := 2 << i / size; group > 1 {
				add(name, 1, func(i int) int { return i ^ (group - 1) })
			}
		}
		for first := 1; k == ir.I8 && first < n; first++ {
			add("ext", 2, func(i int) int { return first + i }, imm(first))
		}
	}
	return all
}

// inOne finds a single instruction, or that none is needed.
func (h *shuffler) inOne() (mach.Operand, bool) {
	if h.misplaced(0, 1) == nil {
		return h.sources[0], true
	}
	for _, p := range patterns {
		if operands, ok := h.bind(&p); ok {
			return h.vec(p.name, p.kind, append(operands, p.imm...)...), true
		}
	}
	return mach.Operand{}, false
}

// bind returns the operands with which p gives the bytes that are wanted.
func (h *shuffler) bind(p *pattern) ([]mach.Operand, bool) {
	bound := [2]int{anyByte, anyByte}
	for i, want := range h.want {
		operand, source := p.gives[i]/vectorBytes, choose(want < 0, want, want/vectorBytes)
		if want == anyByte {
			continue
		}
		if want >= 0 && want%vectorBytes != p.gives[i]%vectorBytes || bound[operand] != anyByte && bound[operand] != source {
			return nil, false
		}
		bound[operand] = source
	}
	var operands []mach.Operand
	for _, source := range bound[:p.operands] {
		if source == zeroByte {
			operands = append(operands, h.Bytes(nil))
		} else {
			operands = append(operands, h.sources[max(source, 0)])
		}
	}
	return operands, true
}

// misplaced returns the lanes of the given size in which a source differs from what is wanted.
func (h *shuffler) misplaced(source, size int) (lanes []int) {
	for i, want := range h.want {
		if want != anyByte && want != source*vectorBytes+i && !slices.Contains(lanes, i/size) {
			lanes = append(lanes, i/size)
		}
	}
	return lanes
}

// wholeLane returns which lane of the concatenated sources a lane of the result is, if it is one.
func (h *shuffler) wholeLane(at, size int) (from int, ok bool) {
	from = anyByte
	for b, want := range h.want[at*size : (at+1)*size] {
		if want == anyByte {
			continue
		}
		if want == zeroByte || want%size != b || from != anyByte && from != want/size {
			return 0, false
		}
		from = want / size
	}
	return from, true
}

// byInserts overwrites lanes of one source, if that takes no more than one move for each of the others.
func (h *shuffler) byInserts() (mach.Operand, bool) {
	for k := ir.I64; k >= ir.I8; k-- {
		size, n := k.Size(), vectorBytes/k.Size()
		for base, x := range h.sources {
			lanes := h.misplaced(base, size)
			split := func(at int) bool { _, whole := h.wholeLane(at, size); return !whole }
			if len(lanes) > max(len(h.sources)-1, 1) || slices.ContainsFunc(lanes, split) {
				continue
			}
			for _, at := range lanes {
				from, _ := h.wholeLane(at, size)
				x = h.onto("mov/lane", k, x, h.sources[from/n], imm(at), imm(from%n))
			}
			return x, true
		}
	}
	return mach.Operand{}, false
}

// byTable looks the bytes up in two sources at a time. Longer tables are slower, and harder to find registers for.
func (h *shuffler) byTable() (x mach.Operand) {
	for first := 0; first < len(h.sources); first += 2 {
		index := make([]byte, vectorBytes)
		for i, want := range h.want {
			index[i] = choose(want >= 0 && want/vectorBytes&^1 == first, byte(want-first*vectorBytes), 0xff)
		}
		operands := append(consecutive(slices.Clone(h.sources[first:min(first+2, len(h.sources))])), h.Bytes(index))
		if first == 0 {
			x = h.vec("tbl", ir.I8, operands...)
		} else {
			x = h.onto("tbx", ir.I8, x, operands...)
		}
	}
	return x
}
