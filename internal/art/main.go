// Command art draws the sample pictures into a folder:
//
//	go run ./internal/art examples/art
package main

import (
	"image"
	"image/color"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/texkiln/texkiln"
)

var pictures = map[string]drawing{
	"leaf.png":          {512, color.NRGBAModel, leaf},
	"bricks.png":        {256, color.NRGBAModel, brickColor},
	"bricks-height.png": {256, color.GrayModel, brickHeight},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: art FOLDER")
	}
	for name, picture := range pictures {
		t, err := texkiln.FromImage(picture)
		if err == nil {
			err = texkiln.Save(filepath.Join(os.Args[1], name), t)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// An rgb is a colour as it is stored, from 0 to 1.
type rgb [3]float64

func (c rgb) times(k float64) rgb { return rgb{c[0] * k, c[1] * k, c[2] * k} }

func (c rgb) toward(other rgb, share float64) rgb {
	return rgb{mix(c[0], other[0], share), mix(c[1], other[1], share), mix(c[2], other[2], share)}
}

// A drawing is the image of a shape in the unit square. What the shape does not
// cover is transparent black, as most paint programs leave it.
type drawing struct {
	size  int
	model color.Model
	shape func(x, y float64) (c rgb, covered bool)
}

func (d drawing) ColorModel() color.Model { return d.model }
func (d drawing) Bounds() image.Rectangle { return image.Rect(0, 0, d.size, d.size) }

// At takes the mean of nine samples.
func (d drawing) At(x, y int) color.Color {
	var mean rgb
	var hits float64
	for i := range 9 {
		if c, covered := d.shape((float64(3*x+i%3)+0.5)/float64(3*d.size), (float64(3*y+i/3)+0.5)/float64(3*d.size)); covered {
			hits++
			mean = mean.toward(c, 1/hits)
		}
	}
	return d.model.Convert(color.NRGBA{toByte(mean[0]), toByte(mean[1]), toByte(mean[2]), toByte(hits / 9)})
}

func toByte(v float64) uint8 { return uint8(math.Round(255 * min(max(v, 0), 1))) }

func mix(a, b, share float64) float64 { return a + (b-a)*share }

func fract(v float64) float64 { return v - math.Floor(v) }

// ramp rises smoothly from 0 to 1 as v goes from one value to another.
func ramp(from, to, v float64) float64 {
	t := min(max((v-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// hash returns a number from 0 to 1 that looks random.
func hash(x, y, seed int) float64 {
	h := uint32(x)*0x9E3779B1 ^ uint32(y)*0x85EBCA6B ^ uint32(seed)*0xC2B2AE35
	h = (h ^ h>>15) * 0x2C1B3C6D
	h = (h ^ h>>12) * 0x297A2D39
	return float64(h^h>>15) / (1 << 32)
}

// noise varies from -1 to 1 over so many cells of the unit square, and finer
// ones for each further octave. It tiles.
func noise(x, y float64, cells, octaves, seed int) float64 {
	if octaves == 0 {
		return 0
	}
	u, v := fract(x)*float64(cells), fract(y)*float64(cells)
	at := func(dx, dy int) float64 { return hash((int(u)+dx)%cells, (int(v)+dy)%cells, seed) }
	across, down := ramp(0, 1, fract(u)), ramp(0, 1, fract(v))
	value := mix(mix(at(0, 0), at(1, 0), across), mix(at(0, 1), at(1, 1), across), down)
	return value - 0.5 + 0.55*noise(x, y, 2*cells, octaves-1, seed+1)
}
