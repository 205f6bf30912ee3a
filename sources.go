// Package lanes holds the source that the lanes tool carries with it. It is not for other code.
//
// The libraries are asm, simd, esimd and privmem, and the compiler is gen.
package lanes

import "embed"

// Sources holds packages of this module by their folders, so that the tool works in a module that does not require Lanes.
// Which packages those are may change in any release.
//
//go:embed internal/stdmodel/*.go simd/vmath/*.go
//go:embed asm/abi/*.go internal/fault/*.go internal/isa/*.go internal/isa/*.s
//go:embed gen/stale/*.go gen/internal/source/digest/*.go gen/internal/source/platform/*.go
var Sources embed.FS
