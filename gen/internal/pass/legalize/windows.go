package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// readLoads points the lanes that are still in memory to pieces. Memory can be read at any
// offset, so the choice of pieces does the part of a shuffle that would be dear in registers.
func (s *splitter) readLoads(lanes []lane) {
	var sources []*ir.Value
	for _, l := range lanes {
		if l.from != nil && l.from.Type.IsVector() && !slices.Contains(sources, l.from) {
			sources = append(sources, l.from)
		}
	}
	for _, load := range sources {
		switch {
		case !s.unread[load] || s.readInPlace(load, lanes, len(sources) == 1):
		case len(sources) == 1 && load.Type.Size() >= 16:
			s.readWindows(load, lanes)
		default:
			s.readParts(load, lanes)
		}
	}
}

func (s *splitter) read(load *ir.Value, first, n int) *ir.Value {
	k := load.Type.Kind
	return s.Reload(load, k.Vector(n), first*k.Size())
}

// span returns the least and the greatest lane of load among lanes, and the common step between them.
func span(load *ir.Value, lanes []lane) (least, greatest, stride int) {
	least, greatest = load.Type.Lanes, -1
	for _, l := range lanes {
		if l.from == load {
			least, greatest = min(least, l.at), max(greatest, l.at)
		}
	}
	for _, l := range lanes {
		for d := l.at - least; l.from == load && d != 0; {
			stride, d = d, stride%d
		}
	}
	return least, greatest, max(stride, 1)
}

// move points the lanes of load from first on into piece, as far as that reaches.
func move(lanes []lane, load, piece *ir.Value, first int) {
	for i, l := range lanes {
		if l.from == load && first <= l.at && l.at < first+piece.Type.Lanes {
			lanes[i] = lane{piece, l.at - first}
		}
	}
}

// readInPlace reads a run of lanes so that it lands where it is wanted, and a single lane by itself
// if the piece has no other source. Lanes from many sources are a transpose, whose pieces share whole rows.
func (s *splitter) readInPlace(load *ir.Value, lanes []lane, alone bool) bool {
	least, greatest, _ := span(load, lanes)
	first, n := least-slices.Index(lanes, lane{load, least}), len(lanes)
	if least == greatest {
		if !alone {
			return false
		}
		first, n = least, 1
	}
	for i, l := range lanes {
		if n > 1 && l.from == load && l.at != first+i {
			return false
		}
	}
	if first < 0 || first+n > load.Type.Lanes {
		return false
	}
	move(lanes, load, s.read(load, first, n), first)
	return true
}

func (s *splitter) readParts(load *ir.Value, lanes []lane) {
	for i := range lanes {
		if lanes[i].from == load {
			first, n := exactPart(load.Type.Lanes, s.lanesOf(load.Type.Kind), lanes[i].at)
			move(lanes, load, s.read(load, first, n), first)
		}
	}
}

// readWindows gives each block of the piece the windows of memory that it picks from, so that no
// lane has to leave its block. Windows start at a record, so the fields of interleaved data share them.
func (s *splitter) readWindows(load *ir.Value, lanes []lane) {
	k, total := load.Type.Kind, load.Type.Lanes
	block := s.ShuffleBytes / k.Size()
	if least, greatest, _ := span(load, lanes); k.Size() >= 4 && greatest-least < len(lanes) {
		block = max(block, len(lanes))
	}
	if block > total && len(lanes) > floorPow2(total) {
		s.readParts(load, lanes)
		return
	}
	block = min(block, floorPow2(total))
	blocks := slices.Collect(slices.Chunk(lanes, block))
	bases := make([]int, len(blocks))
	for b, part := range blocks {
		least, _, stride := span(load, part)
		bases[b] = least - least%stride
	}
	for offset := 0; offset < total; offset += block {
		starts, wanted := make([]int, len(blocks)), false
		holds := func(b int, l lane) bool { return l.from == load && l.at < bases[b]+offset+block }
		for b, part := range blocks {
			starts[b] = min(bases[b]+offset, total-block)
			wanted = wanted || slices.ContainsFunc(part, func(l lane) bool { return holds(b, l) })
		}
		if !wanted {
			continue
		}
		windows := s.joinWindows(load, starts, block)
		for i, l := range lanes {
			if b := i / block; holds(b, l) {
				lanes[i] = lane{windows, b*block + l.at - starts[b]}
			}
		}
	}
}

func (s *splitter) joinWindows(load *ir.Value, starts []int, block int) *ir.Value {
	var windows []*ir.Value
	adjacent := true
	for b, start := range starts {
		windows = append(windows, s.read(load, start, block))
		adjacent = adjacent && start == starts[0]+b*block
	}
	if adjacent {
		return s.read(load, starts[0], block*len(starts))
	}
	return s.Shuffle(ir.Picks(block*len(starts), 0, 1), windows...)
}
