package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	"image/png"
	"math"
	"os"
)

// maxPixels keeps a damaged header from asking for more memory than there is.
const maxPixels = 1 << 28

func read(path string) (image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, fmt.Errorf("%s is not a PNG or JPEG file", path)
	}
	if pixels := int64(config.Width) * int64(config.Height); err == nil && (pixels == 0 || pixels > maxPixels) {
		return nil, fmt.Errorf("%s is %d×%d; a picture must have 1 to %d pixels", path, config.Width, config.Height, maxPixels)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

func write(path string, picture image.Image) error {
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// rings draws coloured rings that narrow toward the corners, where a blur is easy to see.
func rings(w, h int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			c := color.RGBA{20, 20, 40, 255}
			if r := math.Hypot(float64(x-w/2), float64(y-h/2)); int(r*r/float64(4*w))%2 == 0 {
				c = color.RGBA{uint8(255 * x / w), uint8(120 + 135*y/h), uint8(255 - 200*x/w), 255}
			}
			picture.SetRGBA(x, y, c)
		}
	}
	return picture
}
