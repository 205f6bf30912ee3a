// Package lanes holds the source that the lanes tool carries with it. It is not for other code.
//
// The libraries are asm, simd, esimd and privmem, and the compiler is gen.
package lanes

import "embed"

// Sources holds packages of this module by their folders, so that the tool works in a module that does not require Lanes.
// Which packages those are may change in any release.
//
//go:embed internal/bytesmodel/*.go simd/vmath/*.go
var Sources embed.FS
