package asm

import "github.com/lanes/lanes/internal/bulk"

// A function that makes two calls costs too much for Go to inline, unless they are in a closure. Inlined,
// it saves a call, and its work on constant arguments is folded. Go inlines no function into itself, so each depth has its own.

func inline(body func()) { body() }

func inlineWithin(body func()) { body() }

func inlineInnermost(body func()) { body() }

// An importer can inline, of another package's functions, only those that this one does. Convert takes in all that bulk's twins use.
var _ = func(dst []int16, src []int8) { bulk.Convert(dst, src) }
