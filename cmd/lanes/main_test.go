package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/isa"
)

func TestCommandLine(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		text   string
	}{
		{"", misused, "usage: go tool lanes <command>"},
		{"help", succeeded, "//lanes:compile Saxpy"},
		{"help gen", succeeded, "-check"},
		{"explain -h", succeeded, "usage: go tool lanes explain"},
		{"generate", misused, `unknown command "generate"`},
		{"gen -chek", misused, "-chek"},
		{"gen . -check", misused, `unexpected argument "-check"`},
		{"gen ./missing", failed, "missing"},
		{"gen -check", succeeded, ""},
		{"explain", succeeded, "no function is marked"},
		{"scan", succeeded, "functions with loops would gain"},
		{"scan -pgo main.go", failed, "main.go is not a pprof profile"},
		{"info", succeeded, "active:    " + isa.Active().String()},
		{"version", succeeded, " go1."},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.status, run(strings.Fields(c.args), &stdout, &stderr), c.args)
		if c.status != succeeded {
			stdout, stderr = stderr, stdout
		}
		assert.Contains(t, stdout.String(), c.text, c.args)
		assert.Empty(t, stderr.String(), c.args)
	}
}
