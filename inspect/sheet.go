package inspect

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// A tile is a picture with a label above it.
type tile struct {
	label   string
	picture *image.NRGBA
}

type section struct {
	heading string
	tiles   []tile
}

// The measures of a sheet, in pixels.
const (
	sheetWidth  = 1080
	margin      = 20
	gap         = 16
	lineHeight  = 20
	letterWidth = 8
	checker     = 8
)

var (
	paper    = color.RGBA{0x20, 0x22, 0x26, 0xFF}
	ink      = color.RGBA{0xF0, 0xF0, 0xF0, 0xFF}
	faintInk = color.RGBA{0xA8, 0xAE, 0xB8, 0xFF}
	checkers = [2]color.RGBA{{0xC8, 0xC8, 0xC8, 0xFF}, {0x98, 0x98, 0x98, 0xFF}}
)

func (t tile) size() image.Point {
	return image.Pt(max(t.picture.Rect.Dx(), letterWidth*len(t.label)), lineHeight+t.picture.Rect.Dy())
}

// arrange returns the corner of each tile and the height of them all. Tiles flow
// in rows, and those that fit beside a much taller first one flow there.
func arrange(tiles []tile) (corners []image.Point, height int) {
	left, at, rowBottom := margin, image.Pt(margin, 0), 0
	for i, t := range tiles {
		size := t.size()
		if at.X+size.X > sheetWidth-margin {
			if at = image.Pt(left, rowBottom+gap); at.Y >= height {
				left, at = margin, image.Pt(margin, height+gap)
			}
		}
		corners = append(corners, at)
		at.X, height = at.X+size.X+gap, max(height, at.Y+size.Y)
		if i == 0 && len(tiles) > 1 && 3*tiles[1].size().Y < 2*size.Y {
			left = at.X
		} else {
			rowBottom = max(rowBottom, at.Y+size.Y)
		}
	}
	return corners, height
}

func drawSheet(title string, sections []section) *image.RGBA {
	const headingHeight = gap + lineHeight + 4
	height := 2*margin + lineHeight
	for _, s := range sections {
		_, h := arrange(s.tiles)
		height += headingHeight + h
	}
	sheet := image.NewRGBA(image.Rect(0, 0, sheetWidth, height))
	fill(sheet, sheet.Rect, paper)

	// The end of a long title describes the texture, so the start gives way.
	if letters, room := []rune(title), (sheetWidth-2*margin)/letterWidth; len(letters) > room {
		title = "..." + string(letters[len(letters)-room+3:])
	}
	write(sheet, image.Pt(margin, margin), title, inconsolata.Bold8x16, ink)
	top := margin + lineHeight
	for _, s := range sections {
		write(sheet, image.Pt(margin, top+gap), s.heading, inconsolata.Bold8x16, ink)
		top += headingHeight
		corners, h := arrange(s.tiles)
		for i, t := range s.tiles {
			t.draw(sheet, corners[i].Add(image.Pt(0, top)))
		}
		top += h
	}
	return sheet
}

func (t tile) draw(sheet *image.RGBA, corner image.Point) {
	write(sheet, corner, t.label, inconsolata.Regular8x16, faintInk)
	area := t.picture.Rect.Add(corner.Add(image.Pt(0, lineHeight)))
	for y := 0; y < area.Dy(); y += checker {
		for x := 0; x < area.Dx(); x += checker {
			fill(sheet, image.Rect(x, y, x+checker, y+checker).Add(area.Min).Intersect(area), checkers[(x+y)/checker%2])
		}
	}
	draw.Draw(sheet, area, t.picture, image.Point{}, draw.Over)
}

func fill(sheet *image.RGBA, area image.Rectangle, c color.RGBA) {
	draw.Draw(sheet, area, image.NewUniform(c), image.Point{}, draw.Src)
}

func write(sheet *image.RGBA, corner image.Point, text string, face font.Face, c color.RGBA) {
	d := font.Drawer{Dst: sheet, Src: image.NewUniform(c), Face: face, Dot: fixed.P(corner.X, corner.Y+face.Metrics().Ascent.Ceil())}
	d.DrawString(text)
}
