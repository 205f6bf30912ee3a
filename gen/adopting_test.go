package gen_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const upperExample = `package ascii

import (
	"bytes"
	"fmt"
)

func ExampleUpper() {
	text := bytes.Repeat([]byte("Lanes{}"), 20)
	out, err := Upper(text)
	fmt.Println(bytes.Equal(out, bytes.ToUpper(text)), err)
	fmt.Println(Upper(append(text, 200)))
	// Output:
	// true <nil>
	// [] byte 140 is not ASCII
}
`

// TestAdoptingPage writes the page's files and runs its commands, in their order. The checkout's tool stands in for a downloaded one.
func TestAdoptingPage(t *testing.T) {
	m := bareModule(t, "1.18")
	m.write("ascii_test.go", upperExample)
	tool := strings.TrimSpace(module{t, ".."}.run("tool", "-n", "lanes"))
	runsTool := regexp.MustCompile(`^go (run \S+@latest|tool -modfile=tools.mod lanes) `)
	goCommand := regexp.MustCompile(`^(\w+=\w+ )?go `)
	var output string
	for _, block := range regexp.MustCompile("(?s)```(go|sh)\n(.*?)```").FindAllStringSubmatch(manual(t)["docs/adopting.md"], -1) {
		if block[1] == "go" {
			m.write(fileLine.FindStringSubmatch(block[2])[1], block[2])
			continue
		}
		for line := range strings.Lines(block[2]) {
			switch args := strings.Fields(runsTool.ReplaceAllString(line, "")); {
			case runsTool.MatchString(line):
				cmd := exec.Command(tool, args...)
				cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "LANES_ISA=")
				out, err := cmd.CombinedOutput()
				require.NoError(t, err, "%s%s", line, out)
				output += string(out)
			case !strings.HasPrefix(line, "go get "):
				output += m.run(strings.Fields(goCommand.ReplaceAllString(line, "$1"))...)
			}
		}
	}
	assert.Contains(t, output, "ascii.Upper: ")
	assert.Equal(t, 3, strings.Count(output, "ok  \texample.com/old"), output)
	assert.Contains(t, m.read("zlanes_amd64.s"), "lanes_Upper_")
	assert.Equal(t, "module example.com/old\n\ngo 1.18\n", m.read("go.mod"))
}
