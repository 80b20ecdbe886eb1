// Command ebiten shows a DDS, or any other file that texkiln reads, and its mip
// levels in an Ebitengine window:
//
//	go run . leaf.dds
package main

import (
	"image/color"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/texkiln/texkiln"
)

// A viewer draws the top level, and the others in a column beside it.
type viewer struct{ levels []*ebiten.Image }

func (v *viewer) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	return nil
}

func (v *viewer) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{0x30, 0x38, 0x48, 0xFF})
	var at ebiten.DrawImageOptions
	for i, level := range v.levels {
		screen.DrawImage(level, &at)
		if size := level.Bounds().Size(); i == 0 {
			at.GeoM.Translate(float64(size.X), 0)
		} else {
			at.GeoM.Translate(0, float64(size.Y))
		}
	}
}

func (v *viewer) Layout(int, int) (width, height int) {
	size := v.levels[0].Bounds().Size()
	return size.X + size.X/2, size.Y
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: ebiten FILE")
	}
	t, err := texkiln.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var v viewer
	for level := range t.Levels {
		// For the top level alone, image.Decode will do, after a blank import of package imageformat.
		picture, err := texkiln.Image(t, 0, level, 0)
		if err != nil {
			log.Fatal(err)
		}
		v.levels = append(v.levels, ebiten.NewImageFromImage(picture))
	}
	ebiten.SetWindowTitle(t.String())
	ebiten.SetWindowSize(768, 512)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err := ebiten.RunGame(&v); err != nil {
		log.Fatal(err)
	}
}
