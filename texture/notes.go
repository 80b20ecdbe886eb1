package texture

import (
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/recipe"
)

// Notes say where texels came from and what they mean. They go with a source
// into the texture that is read from it, so that both convert alike.
type Notes struct {
	// Name is the path of the file, if there was one.
	Name   string
	Origin Origin
	// Orientation is the Exif orientation, 2 to 8, of texels that are not yet upright.
	// Zero and 1 are upright.
	Orientation int
	// Kind is what the file's marks say that the values are, or what a conversion was
	// told or recognised. The next conversion believes it, unless it is told otherwise.
	Kind recipe.Kind
	// Curve is that which a texture file's tag names, or which a conversion stored the values with.
	Curve recipe.Curve
	// Space is the colour space that the file declares. A conversion takes colour from it to sRGB.
	Space Space
	// Quirks are what the file's reader forgave.
	Quirks quirk.List
}

// An Origin says who chose a texture's format.
type Origin uint8

// The origins.
const (
	Made        Origin = iota // a program
	Converted                 // a conversion
	TextureFile               // a DDS or a KTX2, whose format was meant for a GPU
	PictureFile               // any other file, whose format says nothing of its use
)

// NotesOf returns the notes of a texture, or of a source with a method Notes that gives them.
func NotesOf(src Source) Notes {
	switch src := src.(type) {
	case *Texture:
		return src.Notes
	case interface{ Notes() Notes }:
		return src.Notes()
	}
	return Notes{}
}
