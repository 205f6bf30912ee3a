package twin

import (
	"fmt"
	"go/token"

	"github.com/lanes/lanes/gen/internal/outline"
)

// label is one that a twin declares only if something jumps to it, as Go demands.
type label struct {
	name string
	used bool
}

// jump writes a break or a continue.
type jump func() string

func (c *copier) newLabel(name string) *label {
	c.labels++
	return &label{name: c.s.scope.fresh(fmt.Sprint(name, c.labels))}
}

func (l *label) jump(tok token.Token) jump {
	return func() string {
		l.used = true
		return tok.String() + " " + l.name
	}
}

// declaration is right once all the jumps are written.
func (l *label) declaration() string {
	if !l.used {
		return ""
	}
	return l.name + ":\n"
}

// redirect says what to write for each break and each continue of a region's loop. Nil leaves them as they are.
func (c *copier) redirect(r *outline.Region, breaks, continues jump) {
	for _, b := range r.Jumps {
		c.jumps[b] = breaks
		if b.Tok == token.CONTINUE {
			c.jumps[b] = continues
		}
	}
}
