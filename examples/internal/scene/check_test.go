package scene

import (
	"image"
	"testing"
)

func TestCheckRefusesAWrongPicture(t *testing.T) {
	for name, at := range map[string]func(x, y int) (int, int){
		"right":       func(x, y int) (int, int) { return x, y },
		"upside down": func(x, y int) (int, int) { return x, Size - 1 - y },
		"mirrored":    func(x, y int) (int, int) { return Size - 1 - x, y },
		"shifted":     func(x, y int) (int, int) { return x + 5, y },
		"empty":       func(int, int) (int, int) { return 0, 0 },
	} {
		picture := image.NewNRGBA(image.Rect(0, 0, Size, Size))
		for i := range Size * Size {
			picture.SetNRGBA(i%Size, i/Size, cast(at(i%Size, i/Size)))
		}
		if err := Check(picture); (err == nil) != (name == "right") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
