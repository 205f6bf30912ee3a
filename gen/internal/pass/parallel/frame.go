package parallel

import (
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// The offsets of a frame's fields.
const (
	modeField   = int64(unsafe.Offsetof(loopframe.Frame{}.Mode))
	workField   = int64(unsafe.Offsetof(loopframe.Frame{}.Work))
	limitField  = int64(unsafe.Offsetof(loopframe.Frame{}.Limit))
	countsField = int64(unsafe.Offsetof(loopframe.Frame{}.Counts))
	firstField  = int64(unsafe.Offsetof(loopframe.Frame{}.First))
	endField    = int64(unsafe.Offsetof(loopframe.Frame{}.End))
	roomField   = int64(unsafe.Offsetof(loopframe.Frame{}.Room))
	mostField   = int64(unsafe.Offsetof(loopframe.Frame{}.Most))
	lengthField = int64(unsafe.Offsetof(loopframe.Frame{}.Length))
	strideField = int64(unsafe.Offsetof(loopframe.Frame{}.Stride))
	memoryField = int64(unsafe.Offsetof(loopframe.Frame{}.Memory))
	tablesField = memoryField + 8 // whatever the size of this machine's pointers

	tableSize     = int64(unsafe.Sizeof(loopframe.Table{}))
	rootField     = int64(unsafe.Offsetof(loopframe.Table{}.Root))
	identityField = int64(unsafe.Offsetof(loopframe.Table{}.Identity))
	offsetField   = int64(unsafe.Offsetof(loopframe.Table{}.Offset))
	sizeField     = int64(unsafe.Offsetof(loopframe.Table{}.Size))
	copyField     = int64(unsafe.Offsetof(loopframe.Table{}.Copy))

	touchSize = int64(unsafe.Sizeof(loopframe.Touch{}))
)

// FrameSize is the bytes of a frame that the code may touch.
const FrameSize = tablesField + 8

func (r *rewriter) field(offset int64, kind ir.Kind) *ir.Value {
	return r.Load(kind.Scalar(), r.frame, r.Int(offset))
}

func (r *rewriter) setField(offset int64, x *ir.Value) { r.Store(r.frame, r.Int(offset), x) }

// memory returns so many bytes of the frame's Memory.
func (r *rewriter) memory(size *ir.Value) *ir.Value {
	return r.Op(ir.Span, ir.Ptr.Scalar(), r.field(memoryField, ir.Ptr), r.Int(0), size)
}

// tableField returns the address of a field of a loopframe.Table.
func (r *rewriter) tableField(table int, field int64) (ptr, offset *ir.Value) {
	tables := r.Op(ir.Span, ir.Ptr.Scalar(), r.field(tablesField, ir.Ptr), r.Int(0), r.Int(loopframe.MaxTables*tableSize))
	return tables, r.Int(int64(table)*tableSize + field)
}
