package ir

import "slices"

// A draft is a Func that could stand at one place in another, whose values it may use. Its body is a region there,
// but no part of that function. Passes run on it as on any function, so a pass can try a rewrite of one loop,
// simplify it, look at the result and throw it away. Its IDs follow the other function's, so drafts do not mix.

// NewDraft returns a copier from f to an empty draft in region at. A value that is given no copy stands for itself.
func NewDraft(f *Func, at *Region) *Copier {
	draft := &Func{Name: f.Name, Pos: f.Pos, Fast: f.Fast, LibrarySums: f.LibrarySums, values: f.values, borrowed: f.values}
	if f.borrowed > 0 {
		draft.values, draft.borrowed = f.borrowed, f.borrowed
	}
	draft.Body = draft.newRegion(at, Branch)
	return newCopier(f, draft)
}

// Fork returns a copier of the same function that adds to the same place, and starts with no copies.
func (c *Copier) Fork() *Copier {
	fork := &Copier{Builder: c.Builder, copies: make([]*Value, len(c.copies)), handed: map[*Value]handover{}, mirrors: map[*Region]*Region{}}
	fork.Visit = fork.Copy
	return fork
}

// Adopt lets c, which copies the function that a draft was made in, copy the draft's values too. It forgets any other draft's.
func (c *Copier) Adopt(draft *Func) {
	c.copies = slices.Grow(c.copies[:draft.borrowed], draft.values-draft.borrowed)[:draft.values]
	clear(c.copies[draft.borrowed:])
}
