package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/target"
)

const panicMacro = `// PANIC raises the panic of a site.
#define PANIC(site, a, b) \
	MOVD $site, R16 \
	MOVD R16, 8(RSP) \
	MOVD a, R16 \
	MOVD b, R17 \
	STP (R16, R17), 16(RSP) \
	CALL ·%s(SB) \
	UNDEF
`

func (p *printer) DeadCall() {
	p.callYield()
	p.emit("RET")
}

func (p *printer) callYield() { p.emit("CALL ·" + p.link.Yield + "(SB)") }

func keeper(k target.Keeper, kept target.Registers) string {
	fn, save, restore := mach.NewKeeper(k, kept, vectorBytes)
	p := newPrinter(fn, target.Link{Yield: k.Yield})
	mach.PrintAll(p, save)
	p.callYield()
	mach.PrintAll(p, restore)
	p.emit("RET")
	return fn.KeeperHeader(k) + p.text.String()
}
