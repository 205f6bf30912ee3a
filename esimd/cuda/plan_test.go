package cuda

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
)

func eachIn(size [3]int64, visit func(at [3]int64)) {
	for i := range volume(size) {
		visit([3]int64{i % size[0], i / size[0] % size[1], i / size[0] / size[1]})
	}
}

// Each thread of each grid must be a different item, by the ids that it would report in a fault.
func TestGridsCoverTheRangeOnce(t *testing.T) {
	for _, f := range []groupframe.Frame{
		{GlobalRange: [3]int64{3, 5, 1}, LocalRange: [3]int64{8, 8, 1}},
		{GlobalRange: [3]int64{12, 6, 4}, LocalRange: [3]int64{4, 3, 2}},
		{GlobalRange: [3]int64{13, 11, 9}, LocalRange: [3]int64{4, 3, 2}},
	} {
		for _, limit := range []int64{1, 50, 200, maxItems} {
			seen, threads := map[[3]int64]bool{}, int64(0)
			for d := range f.GroupRange {
				f.GroupRange[d] = (f.GlobalRange[d]-1)/f.LocalRange[d] + 1
			}
			for g := range grids(&f, limit) {
				assert.LessOrEqual(t, volume(g.groups)*volume(g.size), max(limit, volume(g.size)))
				eachIn(g.groups, func(block [3]int64) {
					eachIn(g.size, func(item [3]int64) {
						fault := gpuframe.Fault{
							FirstGroup: g.firstLinear(&f), Block: [3]uint32{uint32(block[0]), uint32(block[1]), uint32(block[2])},
							Column: uint32(item[0]), Row: uint32(item[1] + item[2]*g.size[1]),
						}
						seen[fault.GlobalID(f.GlobalRange, f.LocalRange)] = true
						threads++
					})
				})
			}
			assert.Equal(t, volume(f.GlobalRange), threads)
			eachIn(f.GlobalRange, func(id [3]int64) { require.True(t, seen[id], id) })
		}
	}
}

func TestGridsKeepToCUDAsLimits(t *testing.T) {
	for _, global := range [][3]int64{{1 << 33, 1, 1}, {2, 200_000, 3}, {1, 2, 200_000}} {
		groups := int64(0)
		for g := range grids(&groupframe.Frame{GlobalRange: global, LocalRange: [3]int64{1, 1, 1}}, maxItems) {
			for d, n := range g.groups {
				assert.LessOrEqual(t, n, maxGrid[d])
			}
			groups += volume(g.groups)
		}
		assert.Equal(t, volume(global), groups)
	}
}

func TestCopiesKeepOverlapAndAlignment(t *testing.T) {
	host := make([]byte, 100)
	for i := range host {
		host[i] = byte(i)
	}
	refs := []engine.Reference{
		{Host: host[20:40], Written: true}, {Host: host[3:25]}, {Host: host[22:24], Written: true},
		{Host: host[30:50], Written: true}, {Host: host[71:80]}, {Host: host[90:90], Written: true}, {Memory: &memory{}},
	}
	l := layOut(refs)
	device, sent := make([]byte, l.bytes), 0
	for _, in := range l.in {
		sent += copy(device[in.offset:], in.host)
	}
	assert.Equal(t, 47+9, sent)
	for i, r := range refs[:6] {
		assert.Equal(t, r.Host, device[l.offsets[i]:][:len(r.Host)])
		assert.EqualValues(t, addressOf(r.Host)%elementAlign, l.offsets[i]%elementAlign)
	}
	assert.Equal(t, 17, l.offsets[0]-l.offsets[1])

	clear(device)
	for _, out := range l.out {
		copy(out.host, device[out.offset:])
	}
	for i, b := range host[1:] {
		assert.Equal(t, i+1 >= 20 && i+1 < 50, b == 0, i+1)
	}
}
