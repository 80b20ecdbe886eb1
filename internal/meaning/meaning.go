// Package meaning tells colour, normal maps and data apart. The first of these that
// speaks decides: the user, the file's own marks, the last word of its name if the
// texels do not contradict that, and the texels. No other file is consulted.
package meaning

import (
	"cmp"
	"fmt"

	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Layout is the way in which a normal map holds its vectors.
type Layout uint8

// The layouts.
const (
	Unit        Layout = iota // X, Y and Z, with Z pointing out of the surface
	Loose                     // the same, but not of unit length
	ObjectSpace               // unit vectors that point any way
	TwoChannels               // X and Y alone
	DXT5nm                    // X in alpha and Y in green
)

// A Verdict says what a texture holds, and why.
type Verdict struct {
	// Kind is [recipe.Auto] if nothing speaks against colour, or for it.
	Kind   recipe.Kind
	Reason string
	Layout Layout
	Green  target.Green
	// Word is the word of the name that bore on it.
	Word string
}

// An Inquiry is about one texture. Its zero Tally is filled by the caller, for as long as [Inquiry.Wants] texels.
type Inquiry struct {
	Tally
	format pixel.Format
	// known is what the user or a mark has said. A mark that only rules colour out gives data.
	known Verdict
	sure  bool
	name  name
}

// marks lists what in a file speaks of its kind, the strongest first.
var marks = [...]struct {
	has func(pixel.Format, *texture.Notes) bool
	// Unless it is sure, data may still turn out to be normals.
	kind   recipe.Kind
	sure   bool
	reason string // by default, the format
}{
	{func(_ pixel.Format, n *texture.Notes) bool { return n.Kind == recipe.NormalMap }, recipe.NormalMap, true, "the source is marked as a normal map"},
	{func(_ pixel.Format, n *texture.Notes) bool {
		return n.Kind == recipe.Data && n.Origin == texture.TextureFile
	}, recipe.Data, false, "the source is marked as no colour"},
	{func(_ pixel.Format, n *texture.Notes) bool { return n.Kind == recipe.Data }, recipe.Data, true, "the source is marked as data"},
	{func(_ pixel.Format, n *texture.Notes) bool { return n.Kind == recipe.Color }, recipe.Color, true, "the source is marked as colour"},
	{func(f pixel.Format, n *texture.Notes) bool {
		return f.Info().SRGB || n.Curve == recipe.CurveSRGB && n.Origin == texture.TextureFile
	}, recipe.Color, true, "the source is tagged sRGB"},
	{func(f pixel.Format, _ *texture.Notes) bool {
		return f.IsInteger() || HoldsData(f) && f.ColorChannels() < 2 && f != pixel.L16
	}, recipe.Data, true, ""},
	{func(f pixel.Format, _ *texture.Notes) bool { return HoldsData(f) && f != pixel.L16 }, recipe.Data, false, ""},
	{func(f pixel.Format, n *texture.Notes) bool { return n.Curve == recipe.CurveNone && !f.IsFloat() }, recipe.Data, false, "the source is tagged linear"},
}

// HoldsData reports whether a format is one that colour is not kept in. Grey of
// eight bits is a picture, and grey of sixteen is nearly always heights.
func HoldsData(f pixel.Format) bool {
	return f.IsSigned() || f.IsInteger() || f.ColorChannels() < 3 && (f.Class() != pixel.Luminance || f == pixel.L16)
}

// Begin starts an inquiry into a texture of a format. told is what the user has said, if anything.
func Begin(told Verdict, format pixel.Format, notes *texture.Notes) *Inquiry {
	q := &Inquiry{format: format, known: told, sure: told.Kind != recipe.Auto, name: readName(notes.Name)}
	q.twoChannels = format.ColorChannels() == 2
	for _, m := range marks {
		if q.known.Kind == recipe.Auto && m.has(format, notes) {
			q.known, q.sure = Verdict{Kind: m.kind, Reason: cmp.Or(m.reason, "the source is "+format.String())}, m.sure
		}
	}
	return q
}

// SuspectsNormals reports whether anything but its texels says that it is a normal map.
func (q *Inquiry) SuspectsNormals() bool {
	return q.known.Kind == recipe.NormalMap || !q.sure && q.name.claim == normals
}

// Wants reports whether more texels could change the verdict.
func (q *Inquiry) Wants() bool {
	const fewest, plenty = 128, 640 // texels that can rule something out, and that can bear a name out
	early := q.texels < fewest
	switch claim := q.name.claim; {
	case q.format.ColorChannels() < 2 || q.format.IsInteger():
		return !q.sure && claim >= greyData && q.format.HasAlpha() && (early || q.mostly(q.opaque) || q.texels < q.empty)
	case q.known.Kind == recipe.NormalMap:
		return early || !q.mostly(q.unit) // or it is the usual kind
	case q.sure, claim == colour && q.known.Kind == recipe.Auto, claim == anyData:
		return false
	case q.format.IsFloat() && claim == nothing:
		return false
	case early, claim == maskData && q.texels < q.empty:
		return true
	case q.texels >= plenty && q.agreesWithName():
		return false
	case claim == normals:
		return q.mostly(q.outward) || q.mostly(q.unit+q.inward) || q.mostly(q.pairs) || q.mostly(q.moved)
	case claim == greyData && q.mostly(q.grey), claim >= maskData && q.mostly(q.packed+q.grey):
		return true
	}
	return q.mostly(q.unit) || q.mostly(q.pairs) && q.twoChannels || q.mostly(q.moved) && q.isBC3()
}

// agreesWithName reports whether the texels so far are so clearly what the name says that the rest need not be read.
func (q *Inquiry) agreesWithName() bool {
	if q.name.claim == normals {
		return q.nearlyAll(q.unit) && q.lean.tiltsBothWays() && q.lean.isUpright()
	}
	return (q.name.claim == greyData || q.name.claim == maskData) && q.clear == 0 && q.pure == q.texels && q.shades > 64
}

func (q *Inquiry) isBC3() bool { return q.format.WithSRGB(false) == pixel.BC3 }

// Verdict is the outcome, from the texels that have been counted.
func (q *Inquiry) Verdict() Verdict {
	v := q.known
	v.Word = q.name.word
	layout, couldBeNormals := q.layout()
	named := func(kind recipe.Kind) { v.Kind, v.Reason = kind, fmt.Sprintf("its name ends in %q", q.name.word) }
	switch claim := q.name.claim; {
	case q.sure:
	case claim == normals && couldBeNormals:
		named(recipe.NormalMap)
	case claim == anyData, claim == colour && v.Kind == recipe.Auto:
		named(claimed[claim])
	case claim >= greyData && q.bearsOut(claim):
		named(recipe.Data)
	case couldBeNormals && q.convinces(layout):
		v.Kind, v.Reason = recipe.NormalMap, "its texels are unit vectors that point outward"
	}
	if v.Kind == recipe.NormalMap {
		v.Layout, v.Green = layout, q.name.green
	}
	return v
}

var claimed = [...]recipe.Kind{colour: recipe.Color, anyData: recipe.Data}

// layout returns the layout that the texels fit, or Unit and false if they cannot be normals.
func (q *Inquiry) layout() (Layout, bool) {
	upright := q.lean.isUpright()
	switch {
	case q.twoChannels:
		return TwoChannels, q.nearlyAll(q.pairs) && upright
	case q.nearlyAll(q.unit) && upright:
		return Unit, true
	case q.nearlyAll(q.pairs) && upright:
		return TwoChannels, true
	case q.nearlyAll(q.moved) && q.movedLean.isUpright() && q.format.HasAlpha():
		return DXT5nm, true
	case q.nearlyAll(q.unit+q.inward) && 20*min(q.unit, q.inward) > q.texels && upright:
		return ObjectSpace, true
	case 4*q.outward >= 3*q.texels && q.texels > 0 && upright:
		return Loose, true
	}
	return Unit, false
}

// convinces reports whether the texels alone show a normal map. Its normals must fill
// a fair share of it, and lean no way on average, which tells them from a blue sky.
func (q *Inquiry) convinces(layout Layout) bool {
	filled := 4*q.texels >= q.texels+q.empty
	switch layout {
	case Unit:
		return filled && (q.lean.isUnder(0.12) || q.lean.tiltsBothWays() && q.lean.isUnder(0.25))
	case TwoChannels:
		return filled && q.twoChannels && q.lean.isUnder(0.2)
	case DXT5nm:
		return q.isBC3() && q.movedLean.isUnder(0.2) && q.movedLean.varies
	}
	return false
}

// bearsOut reports whether the texels fit a claim that they are data. A grey sprite, which has clear parts, is a picture.
func (q *Inquiry) bearsOut(c claim) bool {
	solid := q.clear == 0 && (q.texels == 0 || q.nearlyAll(q.opaque))
	grey := solid && 50*(q.texels-q.grey) <= q.texels+q.empty
	packed := solid && 4*(q.packed+q.grey) >= 3*q.texels && q.packed > q.grey
	silhouette := q.name.word == "mask" && 20*q.texels < q.empty
	return c != packedData && grey || c != greyData && packed || silhouette
}
