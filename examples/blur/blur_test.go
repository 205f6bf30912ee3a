package main

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/isatest"
)

func noise(picture draw.Image) image.Image {
	rng, r := rand.New(rand.NewPCG(1, 2)), picture.Bounds()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			n := rng.Uint32()
			picture.Set(x, y, color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), uint8(n >> 24)})
		}
	}
	return picture
}

// weighted is the filter's definition: 25 pixels, clamped to the picture.
func weighted(picture image.Image, x, y int) color.RGBA {
	weights, r := [...]int{1, 4, 6, 4, 1}, picture.Bounds()
	sum := [4]int{128, 128, 128, 128}
	for j, down := range weights {
		for i, across := range weights {
			at := picture.At(r.Min.X+min(max(x+i-2, 0), r.Dx()-1), r.Min.Y+min(max(y+j-2, 0), r.Dy()-1))
			c := color.RGBAModel.Convert(at).(color.RGBA)
			for k, v := range [...]uint8{c.R, c.G, c.B, c.A} {
				sum[k] += down * across * int(v)
			}
		}
	}
	return color.RGBA{uint8(sum[0] / 256), uint8(sum[1] / 256), uint8(sum[2] / 256), uint8(sum[3] / 256)}
}

func TestFiltersMatchTheDefinition(t *testing.T) {
	pictures := []image.Image{
		noise(image.NewNRGBA(image.Rect(0, 0, 1, 1))),
		noise(image.NewNRGBA64(image.Rect(0, 0, 1, 9))),
		noise(image.NewGray16(image.Rect(0, 0, 16, 1))),
		noise(image.NewCMYK(image.Rect(-5, 3, 12, 9))),
		noise(image.NewPaletted(image.Rect(0, 0, 512, 2), palette.Plan9)),
		noise(image.NewRGBA(image.Rect(0, 0, 1041, 3))),
	}
	check := func(t *testing.T, apply filter) {
		for _, picture := range pictures {
			got, _, err := blur(picture, 1, apply)
			require.NoError(t, err)
			for i := range got.w * got.h {
				x, y := i%got.w, i/got.w
				require.Equal(t, weighted(picture, x, y), got.RGBAAt(x, y), "%T at (%d, %d)", picture, x, y)
			}
		}
	}
	check(t, plainLoop)
	isatest.Each(t, func(t *testing.T) { check(t, onQueue(esimd.Default())) })
}

func TestTransparentColoursDoNotBleed(t *testing.T) {
	input, output := filepath.Join(t.TempDir(), "in.png"), filepath.Join(t.TempDir(), "out.png")
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	picture.Pix = []uint8{255, 0, 0, 255, 0, 255, 0, 0}
	require.NoError(t, write(input, picture))
	var report strings.Builder
	require.NoError(t, run(&report, []string{input}, output, 1))
	require.Contains(t, report.String(), asm.Active())
	got, err := read(output)
	require.NoError(t, err)
	require.Equal(t, []uint8{255, 0, 0, 175, 255, 0, 0, 80}, got.(*image.NRGBA).Pix)
}

func TestBadInputLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, rings(40, 30), nil))
	files := map[string][]byte{"photo.jpg": photo.Bytes(), "cut.jpg": photo.Bytes()[:700], "notes.txt": []byte("hello"), "out.png": []byte("kept")}
	for name, data := range files {
		require.NoError(t, os.WriteFile(name, data, 0o666))
	}
	for message, err := range map[string]error{
		"missing.png":         run(io.Discard, []string{"missing.png"}, "out.png", 1),
		"not a PNG or JPEG":   run(io.Discard, []string{"notes.txt"}, "out.png", 1),
		"cut.jpg: ":           run(io.Discard, []string{"cut.jpg"}, "out.png", 1),
		"is the input":        run(io.Discard, []string{"photo.jpg"}, "./photo.jpg", 1),
		"at most one picture": run(io.Discard, []string{"photo.jpg", "out.png"}, "out.png", 1),
		"at least 1":          run(io.Discard, []string{"photo.jpg"}, "out.png", 0),
		"nowhere":             run(io.Discard, []string{"photo.jpg"}, "nowhere/out.png", 1),
	} {
		require.ErrorContains(t, err, message)
	}
	for name, want := range files {
		got, err := os.ReadFile(name)
		require.NoError(t, err)
		require.Equal(t, want, got, name)
	}
}

// BenchmarkBlur times one pass on one core.
func BenchmarkBlur(b *testing.B) {
	picture := rings(1920, 1080)
	src, dst := newFrame(picture), newFrame(picture)
	q := esimd.NewQueue(esimd.Workers(1))
	defer func() { require.NoError(b, q.Close()) }()
	pass := func(apply filter) func() { return func() { require.NoError(b, apply(dst, src)) } }
	isatest.Beside(b, src.w*src.h*channels, "plain", pass(plainLoop), pass(onQueue(q)))
}
