package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const module = "github.com/lanes/lanes"

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w; on Debian: apt-get install clang-19 llvm-19", err)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(out), nil
}

// libc is all that kernels.c needs of math.h and string.h.
const libc = `float expf(float), fabsf(float), fmaxf(float, float), logf(float), sqrtf(float);
void *memset(void *, int, __SIZE_TYPE__);
`

// build compiles both sides for arm64, with dir for other files.
func build(dir, ours, theirs string) error {
	root, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module))
	if err != nil {
		return err
	}
	root = strings.TrimSpace(root)
	for _, header := range []string{"math.h", "string.h"} {
		if err := os.WriteFile(filepath.Join(dir, header), []byte(libc), 0o666); err != nil {
			return err
		}
	}
	// The flags are those of build.sh, for this CPU without SVE: NEON is compared with NEON.
	clang := exec.Command("clang-19", "--target=aarch64-linux-gnu", "-O3", "-mcpu=neoverse-v2+nosve", "-ffast-math", "-fPIC",
		"-nostdlibinc", "-isystem", dir, "-c", "-o", theirs, filepath.Join(root, "bench/peers/native/kernels.c"))
	if _, err := output(clang); err != nil {
		return err
	}
	link := exec.Command("go", "test", "-C", root, "-c", "-vet=off", "-ldflags=-w", "-o", ours, "./bench")
	link.Env = append(link.Environ(), "GOOS=linux", "GOARCH=arm64")
	_, err = output(link)
	return err
}

var listed = regexp.MustCompile(`(?m)^ *([0-9a-f]+): +\t(\S+)\t?(.*?)(?:0x([0-9a-f]+) <.*>)? *(?://.*)?$`)

func disassemble(object, symbol string) ([]instruction, error) {
	text, err := output(exec.Command("llvm-objdump-19", "--no-show-raw-insn", "--disassemble-symbols="+symbol, object))
	var code []instruction
	for _, match := range listed.FindAllStringSubmatch(text, -1) {
		// The expression admits only hexadecimal digits, and no target gives 0.
		address, _ := strconv.ParseUint(match[1], 16, 64)
		target, _ := strconv.ParseUint(match[4], 16, 64)
		code = append(code, instruction{address, match[2], match[3], target})
	}
	return code, err
}

var throughput = regexp.MustCompile(`Block RThroughput: (\S+)`)

// model returns the cycles of a trip when only the core's units and width limit it.
func model(l loop) (float64, error) {
	const copies = 20 // llvm-mca prints one decimal
	mca := exec.Command("llvm-mca-19", "-mtriple=aarch64", "-mcpu=neoverse-v2", "-iterations=1", "-all-views=false", "-summary-view")
	mca.Stdin = strings.NewReader("target:\n" + strings.Repeat(l.String(), copies))
	text, err := output(mca)
	if err != nil {
		return 0, err
	}
	match := throughput.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("llvm-mca gave no throughput:\n%s", text)
	}
	cycles, err := strconv.ParseFloat(match[1], 64)
	return cycles / copies, err
}
