// Command blur blurs a PNG or JPEG picture with a compiled Vec kernel on work-groups, and checks it against plain Go.
//
//	go run ./examples/blur [-o blurred.png] [-passes 4] [picture]
//
// Without a picture it draws its own. The kernel is in kernel.go.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
)

func main() {
	output := flag.String("o", "blurred.png", "the PNG `file` to write")
	passes := flag.Int("passes", 4, "how many times to apply the 5×5 filter")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: blur [flags] [picture]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(os.Stdout, flag.Args(), *output, *passes); err != nil {
		fmt.Fprintln(os.Stderr, "blur:", err)
		os.Exit(1)
	}
}

func run(stdout io.Writer, inputs []string, output string, passes int) error {
	if err := asm.EnvError(); err != nil {
		return err
	}
	if passes < 1 {
		return fmt.Errorf("-passes is %d; it must be at least 1", passes)
	}
	picture, err := choose(inputs, output)
	if err != nil {
		return err
	}
	got, kernelTime, err := blur(picture, passes, onQueue(esimd.Default()))
	want, plainTime, plainErr := blur(picture, passes, plainLoop)
	if err := errors.Join(err, plainErr); err != nil {
		return err
	}
	for y := range got.h {
		if n := got.w * channels; !bytes.Equal(got.from(0, y)[:n], want.from(0, y)[:n]) {
			return fmt.Errorf("the kernel on %s and plain Go differ in row %d", asm.Active(), y)
		}
	}
	if err := write(output, got.picture()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%d×%d pixels, passes: %d\n%-32s %9.3f ms\n%-32s %9.3f ms\nsame pixels; wrote %s\n", got.w, got.h, passes,
		fmt.Sprintf("Vec kernel, %s, cores: %d", asm.Active(), runtime.GOMAXPROCS(0)), 1000*kernelTime.Seconds(),
		"plain Go loop, cores: 1", 1000*plainTime.Seconds(), output)
	return err
}

func choose(inputs []string, output string) (image.Image, error) {
	switch {
	case len(inputs) == 0:
		return rings(1280, 720), nil
	case len(inputs) > 1:
		return nil, fmt.Errorf("got %d arguments; give flags first, and then at most one picture", len(inputs))
	case sameFile(inputs[0], output):
		return nil, fmt.Errorf("the output %s is the input; name another with -o", output)
	}
	return read(inputs[0])
}

// blur applies a filter several times, and returns the time that those passes took.
func blur(picture image.Image, passes int, apply filter) (frame, time.Duration, error) {
	src, dst := newFrame(picture), newFrame(picture)
	start := time.Now()
	for range passes {
		src.extendEdges()
		if err := apply(dst, src); err != nil {
			return frame{}, 0, err
		}
		src, dst = dst, src
	}
	return src, time.Since(start), nil
}
