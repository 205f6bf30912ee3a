package front

import (
	"go/types"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/groupframe"
)

func IsIntrinsic(fn *types.Func) bool { return intrinsicOf(fn) != nil }

func TestFrameOffsets(t *testing.T) {
	var f groupframe.Frame
	if unsafe.Sizeof(f.Local) != 8 {
		t.Skip("the frame of a 64-bit platform is the one that counts")
	}
	require.Equal(t, []uintptr{
		unsafe.Offsetof(f.Origin), unsafe.Offsetof(f.Size), unsafe.Offsetof(f.GroupID), unsafe.Offsetof(f.GroupRange),
		unsafe.Offsetof(f.LocalRange), unsafe.Offsetof(f.GlobalRange), unsafe.Offsetof(f.DynamicSize), unsafe.Offsetof(f.PrivateSize),
		unsafe.Offsetof(f.Local), unsafe.Offsetof(f.Dynamic), unsafe.Offsetof(f.Private),
	}, []uintptr{
		originField, sizeField, groupIDField, groupRangeField, localRangeField, globalRangeField, dynamicSizeField, privateSizeField,
		localField, dynamicField, privateField,
	})
}
