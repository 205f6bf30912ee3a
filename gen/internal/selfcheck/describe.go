package selfcheck

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxShown is the most numbers that a variable's description has.
const maxShown = 160

func formatNumber(k ir.Kind, signed bool, bits uint64) string {
	switch {
	case k == ir.Bool:
		return strconv.FormatBool(bits != 0)
	case k.IsFloat():
		return strconv.FormatFloat(k.Float(bits), 'g', -1, k.Bits())
	case signed:
		return strconv.FormatInt(k.Signed(bits), 10)
	}
	return strconv.FormatUint(bits, 10)
}

func (n *node) format(bytes []byte) string {
	return formatNumber(n.kind, n.signed, read(bytes, n.size))
}

// locate names the number that holds a byte of e, and returns where it starts. A byte of no number stands for itself.
func (in *input) locate(e *extent, offset int64) (name string, n *node, start int64) {
	name, n = e.node.variable.name, e.node
	if e.parent >= 0 {
		name, _, _ = in.locate(&in.extents[e.parent], e.within)
		name = strings.TrimSuffix(name, "+0")
	}
	index := func(elem *node) {
		i := (offset - start) / elem.size
		name, n, start = fmt.Sprintf("%s[%d]", name, i), elem, start+i*elem.size
	}
	if e.parent >= 0 && e.owner.hasLength() {
		index(n)
	}
	for n.form != number {
		i := slices.IndexFunc(n.fields, func(f *node) bool { return offset-start >= f.offset && offset-start < f.offset+f.size })
		switch {
		case n.form == array:
			index(n.elem)
		case i >= 0:
			name, n, start = name+"."+n.fields[i].field, n.fields[i], start+n.fields[i].offset
		default:
			return fmt.Sprintf("%s+%d", name, offset-start), &node{kind: ir.I8, size: 1}, offset
		}
	}
	return name, n, start
}

// describe returns a line for each variable, and one for a kernel's box.
func (in *input) describe() (lines []string) {
	if f := in.frame; volume(f.Size) > 0 {
		lines = append(lines, fmt.Sprintf("the %v items from %v of a range of %v in tiles of %v", f.Size, f.Origin, f.GlobalRange, f.LocalRange))
	}
	for _, v := range in.variables {
		if v.isResult {
			continue
		}
		p, home := &printer{input: in}, &in.extents[in.homes[v.index]]
		p.value(home, 0, v.root)
		p.sharing(home)
		lines = append(lines, v.name+" = "+string(p.text))
	}
	return lines
}

type printer struct {
	*input
	text  []byte
	shown int
}

func (p *printer) printf(format string, args ...any) {
	p.text = fmt.Appendf(p.text, format, args...)
}

func (p *printer) value(e *extent, offset int64, n *node) {
	p.shown++
	switch {
	case n.form == array:
		p.elements(e, offset, n.elem, n.count)
	case n.form == record:
		p.printf("{")
		for i, field := range n.fields {
			p.printf("%s%s: ", either(i > 0, ", ", ""), field.field)
			p.value(e, offset+field.offset, field)
		}
		p.printf("}")
	case n.form == opaque || offset+n.size > e.kept:
		p.printf("_")
	case n.form == number:
		p.printf("%s", n.format(e.in(&p.buffers)[offset:]))
	default:
		p.reference(e, offset, n)
	}
}

func (p *printer) elements(e *extent, offset int64, n *node, count int64) {
	p.printf("{")
	for i := range count {
		p.printf("%s", either(i > 0, ", ", ""))
		if p.shown > maxShown {
			p.printf("...")
			break
		}
		p.value(e, offset+i*n.size, n)
	}
	p.printf("}")
}

func (p *printer) reference(e *extent, offset int64, n *node) {
	i := slices.IndexFunc(e.links, func(l link) bool { return l.offset == offset })
	if i < 0 {
		p.printf("%s", either(n.form == text, `""`, "nil"))
		return
	}
	target, header := &p.extents[e.links[i].target], e.in(&p.buffers)[offset:]
	if n.form == pointer {
		p.printf("&")
		p.value(target, 0, n.elem)
	} else {
		length := int64(read(header[lenField:], 8))
		p.printf("[%d]", length)
		p.elements(target, 0, n.elem, length)
		if n.form == slice && int64(read(header[capField:], 8)) > length {
			p.printf(" with capacity %d", read(header[capField:], 8))
		}
	}
	p.sharing(target)
}

func (p *printer) sharing(e *extent) {
	if e.buffer == shared {
		p.printf(" at byte %d of one shared buffer", e.offset)
	}
}
