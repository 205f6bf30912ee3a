package mergestores_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/mergestores"
)

// storedTypes copies n values of a kind, so many loads at a time, and returns what is stored after the pass.
func storedTypes(t *testing.T, k ir.Kind, n, atATime int, stride int64) (types []ir.Type) {
	f := ir.NewFunc("f", 1)
	b := ir.NewBuilder(f)
	to, from := b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, ir.Ptr.Scalar())
	size := int64(k.Size())
	for first := 0; first < n; first += atATime {
		var loaded []*ir.Value
		for i := range atATime {
			loaded = append(loaded, b.Load(k.Scalar(), from, b.Int(int64(first+i)*size*stride)))
		}
		for i, v := range loaded {
			b.Store(to, b.Int(int64(first+i)*size), v)
		}
	}
	f = mergestores.Run(f)
	require.NoError(t, ir.Verify(f))
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Store {
			types = append(types, v.Accessed())
		}
	})
	return types
}

func TestACopyIsCutIntoPowersOfTwo(t *testing.T) {
	assert.Equal(t, []ir.Type{ir.I8.Vector(16), ir.I32.Scalar(), ir.I16.Scalar(), ir.I8.Scalar()}, storedTypes(t, ir.I8, 23, 23, 1))
	assert.Equal(t, []ir.Type{ir.F32.Vector(4), ir.F32.Scalar(), ir.F32.Scalar()}, storedTypes(t, ir.F32, 6, 6, 1))
}

func TestALoadNeverPassesAStore(t *testing.T) {
	assert.Len(t, storedTypes(t, ir.I8, 8, 1, 1), 8)
	assert.Equal(t, []ir.Type{ir.I32.Scalar(), ir.I32.Scalar()}, storedTypes(t, ir.I8, 8, 4, 1))
}

func TestLoadsWithGapsStayApart(t *testing.T) { assert.Len(t, storedTypes(t, ir.I8, 8, 8, 2), 8) }
