package workloads

import "github.com/lanes/lanes/esimd"

// Triangle is a corner and the two edges from it.
type Triangle struct{ Corner, U, V Vec3 }

// Node is a node of a bounding-volume tree. A leaf has Count triangles from First on.
// Any other node has a Count of 0, and its children are the next node and node First.
type Node struct {
	Bounds       Box
	First, Count int32
}

// hit returns the distance at which a ray from the origin meets t, if that is below limit, and otherwise limit (Möller and Trumbore).
func (t *Triangle) hit(dir Vec3, limit float32) float32 {
	p := dir.cross(t.V)
	inverse := 1 / t.U.dot(p)
	offset := t.Corner.scale(-1)
	q := offset.cross(t.U)
	u, v, distance := offset.dot(p)*inverse, dir.dot(q)*inverse, t.V.dot(q)*inverse
	if u >= 0 && v >= 0 && u+v <= 1 && distance > 0 && distance < limit {
		return distance
	}
	return limit
}

// Packet gives each pixel of an image of n by n its distance to the nearest triangle. The rays of a sub-group
// walk the tree together, into each node that any of them enters.
func Packet(it esimd.Item, depth []float32, nodes []Node, triangles []Triangle, n int) {
	x, y := it.GlobalID().X, it.GlobalID().Y
	dir := view(x, y, n)
	inverse, distance := dir.inverse(), float32(far)
	var stack [32]int32
	for at, top := int32(0), 0; ; {
		node := &nodes[at]
		enter, leave := node.Bounds.clip(Vec3{}, inverse)
		if esimd.Any(it.SubGroup(), enter <= min(leave, distance)) {
			if node.Count == 0 {
				stack[top] = node.First
				at, top = at+1, top+1
				continue
			}
			for k := range node.Count {
				distance = triangles[node.First+k].hit(dir, distance)
			}
		}
		if top == 0 {
			break
		}
		top--
		at = stack[top]
	}
	depth[y*n+x] = distance
}

// Rays computes what Packet does, one ray after another.
func Rays(depth []float32, nodes []Node, triangles []Triangle, n int) {
	for i := range n * n {
		dir := view(i%n, i/n, n)
		depth[i] = trace(nodes, triangles, 0, dir, dir.inverse(), far)
	}
}

func trace(nodes []Node, triangles []Triangle, at int32, dir, inverse Vec3, distance float32) float32 {
	node := &nodes[at]
	if enter, leave := node.Bounds.clip(Vec3{}, inverse); enter > min(leave, distance) {
		return distance
	}
	if node.Count == 0 {
		return trace(nodes, triangles, node.First, dir, inverse, trace(nodes, triangles, at+1, dir, inverse, distance))
	}
	for k := range node.Count {
		distance = triangles[node.First+k].hit(dir, distance)
	}
	return distance
}
