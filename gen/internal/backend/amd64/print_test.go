package amd64

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

func TestNoLabelNamesAnAlignment(t *testing.T) {
	p := &printer{machine: &machine{level: avx2, fn: mach.NewBuilder().Func}}
	p.raw("NOP")
	p.Label("empty")
	p.Align()
	p.Label("loop")
	p.raw("RET")
	text, err := p.body()
	require.NoError(t, err)
	assert.Regexp(t, `NOP\s+PCALIGN \$32\s+empty:\s+loop:\s+RET`, text)
}
