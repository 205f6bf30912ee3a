package mach

// Class is a file of registers.
type Class uint8

// The classes. Scalar floats live in vector registers, and vectors of Bool in mask registers.
const (
	General Class = iota
	Vector
	Mask
	NumClasses
)

// Reg is a register. Below FirstVirtual it is a physical one; 0 is none.
type Reg int32

// FileSize is the most registers that a class has.
const FileSize = 32

// FirstVirtual is the first register that the allocator has to place.
const FirstVirtual = Reg(NumClasses+1) * FileSize

// Physical returns register n of a class.
func Physical(c Class, n int) Reg { return Reg(c+1)*FileSize + Reg(n) }

// PhysicalList returns the registers of a class with the given numbers.
func PhysicalList(c Class, numbers ...int) []Reg {
	regs := make([]Reg, len(numbers))
	for i, n := range numbers {
		regs[i] = Physical(c, n)
	}
	return regs
}

// PhysicalRange returns the registers of a class from first up to, but without, end.
func PhysicalRange(c Class, first, end int) []Reg {
	var regs []Reg
	for n := first; n < end; n++ {
		regs = append(regs, Physical(c, n))
	}
	return regs
}

// Class returns the class of a physical register.
func (r Reg) Class() Class { return Class(r/FileSize - 1) }

// Number returns the hardware's number for a physical register.
func (r Reg) Number() int { return int(r % FileSize) }

// Kind is what an operand is.
type Kind uint8

// The kinds of operand.
const (
	None Kind = iota
	Register
	Immediate
	Memory
	Address // of memory in an Area; only as the source of a Move
)

// Role is what an instruction does with a register operand.
type Role uint8

// The roles.
const (
	Use       Role = iota
	Def            // written after every input is read
	Early          // written while inputs are still needed, so it shares a register with none
	Tied           // holds From before the instruction and Reg after it
	TiedEarly      // Tied, and shares a register with no other input
)

// Area is what a memory operand is relative to.
type Area uint8

// The areas.
const (
	Based    Area = iota // the register Reg
	Pool                 // the read-only data Symbol
	Argument             // the caller's frame; Symbol names the argument or result
	Outgoing             // the arguments of a call
	Scratch              // valid during one operation
	Slots                // spilled values
	Saved                // registers during a yield
	Locals               // Allocas
	numAreas
)

// Operand is one operand of an instruction.
type Operand struct {
	Kind Kind
	Role Role
	Size int   // the bytes of a register that are named, or of memory that are moved
	Reg  Reg   // the register, or the base of an address
	From Reg   // the input of a tied operand
	Imm  int64 // the immediate, or the displacement of an address

	Fixed  Reg  // the physical register that it must be
	Hidden bool // implied by the instruction, so not printed
	// Follows asks for the register after that of the operand before.
	Follows bool

	Area      Area
	Symbol    string
	Index     Reg
	IndexSize int
	Scale     int

	// Load, on a use, is memory that holds the same value and may be read in its place.
	Load *Operand
}

// Imm returns an immediate operand.
func Imm(x int64) Operand { return Operand{Kind: Immediate, Imm: x} }

// In returns a use of the first size bytes of r.
func In(r Reg, size int) Operand { return Operand{Kind: Register, Reg: r, Size: size} }

// At returns size bytes of memory in an area of the frame.
func At(area Area, offset, size int) Operand {
	return Operand{Kind: Memory, Area: area, Imm: int64(offset), Size: size}
}

// Sized returns o with another width, such as the low half of a vector register.
func (o Operand) Sized(size int) Operand {
	if o.Size != size {
		o.Size, o.Load = size, nil
	}
	return o
}

// As returns o with another role.
func (o Operand) As(role Role) Operand {
	o.Role = role
	return o
}

// Value returns a plain use of the register that o names or defines.
func (o Operand) Value() Operand { return In(o.Reg, o.Size) }

// Pinned returns o as the implied physical register r.
func (o Operand) Pinned(r Reg) Operand {
	o.Fixed, o.Hidden, o.Load = r, true, nil
	return o
}

// Plus returns a memory operand so many bytes further on.
func (o Operand) Plus(bytes int) Operand {
	o.Imm += int64(bytes)
	return o
}

// Indexed returns a memory operand with an index, which is a vector for a gather.
func (o Operand) Indexed(index Operand, scale int) Operand {
	o.Index, o.IndexSize, o.Scale = index.Reg, index.Size, scale
	return o
}

// IsTied reports whether o is read and then written.
func (o *Operand) IsTied() bool { return o.Role >= Tied }

// IsDef reports whether o is a register that is written.
func (o *Operand) IsDef() bool { return o.Role != Use }

// Inputs returns the registers that o reads; 0 stands for none.
func (o *Operand) Inputs() [2]Reg {
	switch {
	case o.IsTied():
		return [2]Reg{o.From}
	case o.IsDef():
		return [2]Reg{}
	}
	return [2]Reg{o.Reg, o.Index}
}
