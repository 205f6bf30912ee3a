package abi

import (
	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/rawmem"
)

// Each of these raises the value that the uncompiled call does. Bytes asked are those of the one call,
// without padding, and math.MaxInt if they overflow.

// PanicArenaFull is privmem.Alloc asking for more bytes than are left in an arena of the given size.
func PanicArenaFull(asked, size int) { panic(rawmem.ArenaFull(asked, size)) }

// PanicBadAlloc is privmem.Alloc with a negative n, or an align that is neither 0 nor a power of two.
func PanicBadAlloc(n, align int) { panic(rawmem.BadAlloc(n, align)) }

// PanicLocalFull is esimd.LocalSlice asking for more bytes than are left in a dynamic segment of the given size.
func PanicLocalFull(asked, size int) { panic(engine.LocalFull(asked, size)) }

// PanicBadLocalSlice is esimd.LocalSlice with a negative n.
func PanicBadLocalSlice(n int) { panic(engine.BadLocalSlice(n)) }

// PanicBadCopy is a group copy between slices of these lengths, with a stride below 1 or too short a global slice.
func PanicBadCopy(local, global, stride int) { panic(engine.BadCopy(local, global, stride)) }

// PanicBadBroadcast is esimd.Broadcast from outside a group of the given size.
func PanicBadBroadcast(from, size int) { panic(engine.BadBroadcast(from, size)) }

// PanicBadOp is a reduction or scan with an unknown op, or a bitwise one on floats.
func PanicBadOp(op int) { panic(engine.BadOp(engine.Op(op))) }
