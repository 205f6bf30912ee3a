package front

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// cellTable is a persistent vector of cells: assigning it takes a snapshot, which later writes leave alone.
// Snapshots share the nodes that neither wrote, so a branch costs what it changes and not what is in scope.
type cellTable struct {
	root  *cellNode
	shift int // the index bits below the root's own
	len   int
}

// cellNode has children, or at the lowest level cells. It never changes.
type cellNode struct {
	children []*cellNode
	cells    []cell
}

const (
	cellBits   = 4
	cellFanOut = 1 << cellBits
)

func (t cellTable) at(i int) cell {
	n := t.root
	for shift := t.shift; shift > 0; shift -= cellBits {
		n = n.children[i>>shift%cellFanOut]
	}
	return n.cells[i%cellFanOut]
}

func (t cellTable) value(i int) *ir.Value { return t.at(i).value }

func (t *cellTable) set(i int, v *ir.Value) {
	if c := t.at(i); c.value != v {
		t.root = t.root.with(t.shift, i, cell{c.slot, v})
	}
}

// add appends c and returns its index.
func (t *cellTable) add(c cell) int {
	if t.len == cellFanOut<<t.shift {
		children := make([]*cellNode, cellFanOut)
		children[0] = t.root
		t.root, t.shift = &cellNode{children: children}, t.shift+cellBits
	}
	t.root = t.root.with(t.shift, t.len, c)
	t.len++
	return t.len - 1
}

// with returns a copy of n, which may be nil, that holds c at i.
func (n *cellNode) with(shift, i int, c cell) *cellNode {
	var old cellNode
	if n != nil {
		old = *n
	}
	if shift == 0 {
		cells := make([]cell, cellFanOut)
		copy(cells, old.cells)
		cells[i%cellFanOut] = c
		return &cellNode{cells: cells}
	}
	children, k := make([]*cellNode, cellFanOut), i>>shift%cellFanOut
	copy(children, old.children)
	children[k] = children[k].with(shift-cellBits, i, c)
	return &cellNode{children: children}
}

// changedIn lists, in order, the cells of t that have another value in one of the tables that were made from it.
func (t cellTable) changedIn(later ...cellTable) []int {
	var changed []int
	var compare func(x, y *cellNode, shift, first int)
	compare = func(x, y *cellNode, shift, first int) {
		for k := 0; x != y && k < cellFanOut && first+k<<shift < t.len; k++ {
			if shift > 0 {
				compare(x.children[k], y.children[k], shift-cellBits, first+k<<shift)
			} else if x.cells[k].value != y.cells[k].value {
				changed = append(changed, first+k)
			}
		}
	}
	for _, u := range later {
		shift := min(t.shift, u.shift)
		compare(t.firstNode(shift), u.firstNode(shift), shift, 0)
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// firstNode returns the node at a level that holds the lowest indices.
func (t cellTable) firstNode(shift int) *cellNode {
	n := t.root
	for s := t.shift; s > shift; s -= cellBits {
		n = n.children[0]
	}
	return n
}
