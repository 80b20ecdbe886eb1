package scene

import (
	"fmt"
	"image"
	"image/color"
)

// Check compares a picture with the scene as ray casting gives it. It leaves out
// the texels near an edge, where filtering and coverage differ by GPU.
func Check(picture image.Image) error {
	const margin, tolerance = 3, 6
	if got := picture.Bounds(); got != image.Rect(0, 0, Size, Size) {
		return fmt.Errorf("the picture's bounds are %v", got)
	}
	seen := map[color.NRGBA]bool{}
	for y := 0; y < Size; y += 3 {
		for x := 0; x < Size; x += 3 {
			want, even := cast(x, y), true
			for i := 0; i < 9 && even; i++ {
				even = cast(x+(i%3-1)*margin, y+(i/3-1)*margin) == want
			}
			if !even {
				continue
			}
			seen[want] = true
			got := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
			if max(distance(got.R, want.R), distance(got.G, want.G), distance(got.B, want.B), distance(got.A, want.A)) > tolerance {
				return fmt.Errorf("the texel at %d, %d is %v, want %v", x, y, got, want)
			}
		}
	}
	// Seven colours on each of three faces, and the background.
	if len(seen) != 7*3+1 {
		return fmt.Errorf("the check covered %d colours", len(seen))
	}
	return nil
}

func distance(a, b uint8) uint8 { return max(a, b) - min(a, b) }

// cast returns the colour that the ray through the centre of a texel meets.
func cast(x, y int) color.NRGBA {
	right, up, forward := camera()
	ray := forward.plus(right, (float32(2*x+1)/Size-1)/focal).plus(up, (1-float32(2*y+1)/Size)/focal)
	for _, f := range faces {
		if f.normal.dot(ray) >= 0 {
			continue
		}
		hit := eye.plus(ray, (1-f.normal.dot(eye))/f.normal.dot(ray))
		if u, v := (hit.dot(f.right)+1)/2, (hit.dot(f.down)+1)/2; min(u, v) >= 0 && max(u, v) <= 1 {
			c, shade := paint(u, v), ambient+(1-ambient)*max(f.normal.dot(light.unit()), 0)
			return color.NRGBA{uint8(float32(c.R) * shade), uint8(float32(c.G) * shade), uint8(float32(c.B) * shade), 255}
		}
	}
	return color.NRGBA{uint8(Background[0] * 255), uint8(Background[1] * 255), uint8(Background[2] * 255), 255}
}
