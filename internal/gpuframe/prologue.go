package gpuframe

import (
	"fmt"
	"math/bits"
	"strings"
	"unsafe"
)

// The registers that the prologue sets.
const (
	ColumnRegister   = "%column" // the thread's x
	RowRegister      = "%row"    // the thread's y
	RowScaleRegister = "%rowScale"
	SizeRegister     = "%size" // followed by the dimension
	// SkewRegister has every bit below WideAlign that may be set in the address of an argument.
	SkewRegister = "%skew"
)

// WideAlign is the alignment, in bytes, of the widest access.
const WideAlign = 16

const declarations = "{\n\t.reg .b32 %column, %row, %rowScale, %size<3>, %skew;\n"

// Prologue opens the body of every kernel. The kernel learns the shape of its groups nowhere else,
// so the queue can put constants in its place.
func Prologue() string {
	const size, scale = unsafe.Offsetof(Header{}.Size), unsafe.Offsetof(Header{}.RowScale)
	return declarations + fmt.Sprintf(`	mov.u32 %%column, %%tid.x;
	mov.u32 %%row, %%tid.y;
	ld.param.u32 %%rowScale, [header+%d];
	ld.param.u32 %%size0, [header+%d];
	ld.param.u32 %%size1, [header+%d];
	ld.param.u32 %%size2, [header+%d];
	mov.u32 %%skew, %d;
`, scale, size, size+8, size+16, WideAlign-1)
}

// Shape is what a kernel's compiler may assume of its launches. The zero value is nothing.
type Shape struct {
	MaxItems int64    // in a group
	Size     [3]int64 // of every group
	Aligned  bool     // with a Size: each address among the arguments is a multiple of WideAlign
}

// Specialize returns ptx for launches of shape s. With a Size, the checks of local arrays
// and most of the arithmetic on ids fold away.
func (s Shape) Specialize(ptx string) string {
	if s.Size[0] == 0 {
		if s.MaxItems == 0 {
			return ptx
		}
		return strings.Replace(ptx, declarations, fmt.Sprintf(".maxntid %d, 1, 1\n%s", s.MaxItems, declarations), 1)
	}
	rows, scale, skew := s.Size[1]*s.Size[2], RowScale(s.Size[1]), WideAlign-1
	if s.Size[2] == 1 {
		scale = 0
	}
	if s.Aligned {
		skew = 0
	}
	// The masks change nothing, but tell the range.
	mask := func(n int64) int { return 1<<bits.Len64(uint64(n-1)) - 1 }
	return strings.Replace(ptx, Prologue(), fmt.Sprintf(`.reqntid %d, %d, 1
%s	mov.u32 %%column, %%tid.x;
	and.b32 %%column, %%column, %d;
	mov.u32 %%row, %%tid.y;
	and.b32 %%row, %%row, %d;
	mov.u32 %%rowScale, %d;
	mov.u32 %%size0, %[1]d;
	mov.u32 %%size1, %[7]d;
	mov.u32 %%size2, %d;
	mov.u32 %%skew, %d;
`, s.Size[0], rows, declarations, mask(s.Size[0]), mask(rows), scale, s.Size[1], s.Size[2], skew), 1)
}
