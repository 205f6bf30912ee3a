package interp

import (
	"encoding/binary"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

func readLane(bytes []byte, size int) uint64 {
	switch size {
	case 1:
		return uint64(bytes[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(bytes))
	case 4:
		return uint64(binary.LittleEndian.Uint32(bytes))
	}
	return binary.LittleEndian.Uint64(bytes)
}

func writeLane(bytes []byte, size int, x uint64) {
	switch size {
	case 1:
		bytes[0] = byte(x)
	case 2:
		binary.LittleEndian.PutUint16(bytes, uint16(x))
	case 4:
		binary.LittleEndian.PutUint32(bytes, uint32(x))
	default:
		binary.LittleEndian.PutUint64(bytes, x)
	}
}

// reach returns the object in which size bytes lie at a distance from the pointer in a slot, and their offset there.
func (t *thread) reach(in *instr, pointer int32, distance, size int64) (*Object, int64) {
	p := t.regs[pointer : pointer+pointerSlots]
	object, offset := t.objects[p[objectSlot]], int64(p[offsetSlot])+distance
	switch lo, hi := int64(p[lowSlot]), int64(p[highSlot]); {
	case object == nil:
		fail(in.Value, "%#x points to no object", p[offsetSlot])
	case offset < 0 || offset > object.size()-size:
		fail(in.Value, "%d bytes at offset %d are outside an object of %d", size, offset, object.size())
	case offset < lo || offset+size > hi:
		fail(in.Value, "%d bytes at offset %d are outside the span %d to %d", size, offset, lo, hi)
	case object.ReadOnly && in.op.Writes():
		fail(in.Value, "the object is read-only")
	case offset+size > int64(len(object.Bytes)):
		panic(abort{ErrMemoryLimit})
	}
	object.Reached = max(object.Reached, offset+size)
	if t.races != nil && !object.ReadOnly && !object.isAlloca && t.races.record(t.item, in.op, object.address+offset, size) {
		t.Unspecified = true
	}
	return object, offset
}

func (t *thread) load(in *instr, pointer int32, distance int64, out operand) {
	k, size := in.to, in.to.Size()
	if k == ir.Ptr {
		object, offset := t.reach(in, pointer, distance, int64(size))
		t.setPointer(out.slot, object.pointerAt(offset))
		return
	}
	object, offset := t.reach(in, pointer, distance, int64(size)*int64(out.count))
	lanes, bytes, mask := t.lanes(out), object.Bytes[offset:], k.Wrap(math.MaxUint64)
	for i := range lanes {
		lanes[i] = readLane(bytes[i*size:], size) & mask
	}
	switch {
	case !t.shadow.isEmpty() || t.bounds != nil:
		for i, bits := range lanes {
			address := object.address + offset + int64(i*size)
			c := t.shadow.load(address, k, bits)
			c.bound.mass = max(c.bound.mass, t.shadow.masses[address])
			t.setCell(out.slot+int32(i), c)
		}
	case t.tracking:
		clear(t.poison[out.slot : out.slot+out.count])
	}
}

func (t *thread) store(in *instr, distance int64, x operand) {
	k, size := in.to, in.to.Size()
	if k == ir.Ptr {
		object, offset := t.reach(in, in.x, distance, int64(size))
		object.SetPointer(offset, t.pointerValue(x.slot))
		t.shadow.fill(object.address+offset, int64(size), exact)
		return
	}
	object, offset := t.reach(in, in.x, distance, int64(size)*int64(x.count))
	for i, bits := range t.lanes(x) {
		writeLane(object.Bytes[offset+int64(i*size):], size, bits)
	}
	if t.tracking || t.Reference || !t.shadow.isEmpty() || object.NaNs != nil {
		for i := range x.count {
			t.stored(in, object, offset+int64(i)*int64(size), t.cell(x.slot+i))
		}
	}
}

// stored records what is known of a lane besides the bits, which are in the object.
func (t *thread) stored(in *instr, object *Object, offset int64, c cell) {
	k, address := in.to, object.address+offset
	t.shadow.storeMass(address, c.bound.mass)
	switch {
	case c.poison && !t.Reference && !object.isAlloca:
		fail(in.Value, "an inactive lane reaches memory")
	case c.poison:
		t.shadow.fill(address, int64(k.Size()), poisoned)
	case t.Reference && k.IsFloat() && c.hasLooseBits(k):
		t.shadow.storeFloat(address, k, c.bound)
	default:
		t.shadow.fill(address, int64(k.Size()), exact)
	}
	switch {
	case object.NaNs == nil:
	case isNaN(k, c.bits):
		object.NaNs[offset] = k
	default:
		delete(object.NaNs, offset)
	}
}

// distance returns the offset argument of an access.
func (t *thread) distance(in *instr) int64 {
	t.observe(in.Value, in.args[0], "an address")
	t.observe(in.Value, in.args[1], "an address")
	return int64(t.regs[in.y])
}

func (t *thread) access(in *instr) {
	if in.op == ir.Load {
		t.load(in, in.x, t.distance(in)+in.Aux, in.out)
	} else {
		t.store(in, t.distance(in)+in.Aux, in.args[2])
	}
}

func (t *thread) accessLanes(in *instr) {
	last := len(in.args) - 1
	t.observe(in.Value, in.args[last], "the mask of an access")
	size, ones, reads := int64(in.to.Size()), in.Args[last].Type.Kind.Wrap(math.MaxUint64), in.op.Reads()
	var kept int64
	for i, on := range t.lanes(in.args[last]) {
		lane := int32(i)
		if on == 0 {
			if reads {
				t.setCell(in.out.slot+lane, cell{poison: in.poisons})
			}
			continue
		}
		if on != ones {
			fail(in.Value, "lane %d of the mask is %#x", i, on)
		}
		distance := t.distance(in)
		switch in.op {
		case ir.StoreCompress:
			distance += in.Aux + kept*size
			kept++
		case ir.Gather, ir.Scatter:
			index := operand{in.args[last-1].slot + lane, 1}
			t.observe(in.Value, index, "an address")
			distance += in.Args[last-1].Type.Kind.Signed(t.regs[index.slot]) * in.Aux
		default:
			distance += in.Aux + int64(i)*size
		}
		if reads {
			t.load(in, in.x, distance, operand{in.out.slot + lane, 1})
		} else {
			t.store(in, distance, operand{in.z + lane, 1})
		}
	}
}
