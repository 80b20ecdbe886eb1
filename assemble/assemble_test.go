package assemble_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type textures = []*texture.Texture

var defaults assemble.Options

func must(t *texture.Texture, err error) *texture.Texture {
	if err != nil {
		panic(err)
	}
	return t
}

func flat(format pixel.Format, width, height int, texel ...byte) *texture.Texture {
	t := must(texture.New(texture.Desc{Format: format, Width: width, Height: height}))
	copy(t.Data, bytes.Repeat(texel, width*height))
	return t
}

func noise(desc texture.Desc, seed byte) *texture.Texture {
	t := must(texture.New(desc))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(t.Data)
	return t
}

func ExampleFold() {
	panorama, _ := texture.New(texture.Desc{Format: pixel.RGBA16F, Width: 256, Height: 128})
	cube, err := assemble.Fold(context.Background(), panorama, assemble.ByAspect, assemble.Options{})
	fmt.Println(cube.Desc, err)
	// Output: 64x64 RGBA16F cube <nil>
}

func ExamplePack() {
	occlusion, roughness := flat(pixel.L8, 1, 1, 200), flat(pixel.RGBA8, 1, 1, 1, 2, 3, 4)
	packed, err := assemble.Pack(context.Background(), [4]assemble.Channel{{From: occlusion}, {From: roughness, Name: 'b'}}, assemble.Options{})
	fmt.Printf("%d %v\n", packed.Data, err)
	// Output: [200 3 0 255] <nil>
}

func TestBlocksAreCopied(t *testing.T) {
	var faces textures
	var want []byte
	for i := range byte(12) {
		faces = append(faces, noise(texture.Desc{Format: pixel.BC7, Width: 6, Height: 6, Levels: 2 + int(i%2)}, i))
		want = append(want, faces[i].Data[:5*16]...)
	}
	cubes := must(assemble.Cube(t.Context(), faces, defaults))
	if cubes.String() != "6x6 BC7 cube array of 2, 2 levels" || !bytes.Equal(cubes.Data, want) {
		t.Errorf("got %v, or other bytes", cubes.Desc)
	}
	volume := must(assemble.Volume(t.Context(), faces, defaults))
	if !bytes.Equal(must(assemble.Extract(volume, 0, 0, 7)).Data, faces[7].Surface(0, 0).Pix) {
		t.Error("slice 7 is not input 7")
	}
}

func TestMixedFormatsLookTheSame(t *testing.T) {
	array := must(assemble.Array(t.Context(), textures{flat(pixel.L8, 1, 1, 9), flat(pixel.BGRA8, 1, 1, 1, 2, 3, 4)}, defaults))
	if want := []byte{9, 9, 9, 255, 3, 2, 1, 4}; !bytes.Equal(array.Data, want) {
		t.Errorf("got %v, want %v", array.Data, want)
	}
	array = must(assemble.Array(t.Context(), textures{flat(pixel.RGBA8, 1, 1, 188, 0, 0, 255), flat(pixel.RGBA16F, 1, 1)}, defaults))
	if red := alloc.Floats(array.Data)[0]; math.Abs(float64(red)-0.5029) > 1e-3 {
		t.Errorf("sRGB 188 became %v", red)
	}
}

func TestSizesAreBroughtTogether(t *testing.T) {
	large, small, wide := noise(texture.Desc{Format: pixel.RGBA8, Width: 8, Height: 8}, 1), flat(pixel.RGBA8, 2, 2, 9, 8, 7, 255), flat(pixel.RGBA8, 8, 4, 1, 2, 3, 255)
	cube := must(assemble.Cube(t.Context(), textures{small, large, wide, large, large, large}, defaults))
	want := bytes.Join([][]byte{flat(pixel.RGBA8, 8, 8, 9, 8, 7, 255).Data, large.Data, flat(pixel.RGBA8, 8, 8, 1, 2, 3, 255).Data}, nil)
	if cube.String() != "8x8 RGBA8 cube" || !bytes.HasPrefix(cube.Data, want) {
		t.Errorf("got %v with %v", cube.Desc, cube.Data[:8])
	}
	blocks := noise(texture.Desc{Format: pixel.BC1, Width: 8, Height: 8, Levels: 4}, 2)
	packed := must(assemble.Pack(t.Context(), [4]assemble.Channel{{From: small}, {From: wide, Name: 'b'}}, defaults))
	for want, got := range map[string]*texture.Texture{
		"4x2 RGBA8 array of 2":         must(assemble.Array(t.Context(), textures{small, wide}, assemble.Options{Width: 4})),
		"3x5x2 RGBA8":                  must(assemble.Volume(t.Context(), textures{small, wide}, assemble.Options{Width: 3, Height: 5})),
		"2x2 RGBA8 array of 2":         must(assemble.Array(t.Context(), textures{small, small}, assemble.Options{Width: 4})),
		"8x8 BC1 array of 2, 4 levels": must(assemble.Array(t.Context(), textures{flat(pixel.BC1, 4, 4), blocks}, defaults)),
		"3x3 RGBA8 cube":               must(assemble.Cube(t.Context(), textures{wide, wide, wide, wide, wide, wide}, assemble.Options{Width: 3})),
		"8x4 RGBA8":                    packed,
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got.Desc, want)
		}
	}
	if !bytes.Equal(packed.Data, flat(pixel.RGBA8, 8, 4, 9, 3, 0, 255).Data) {
		t.Errorf("the packed texels are %v", packed.Data[:8])
	}
}

func TestMisfitsAreNamed(t *testing.T) {
	a, b := flat(pixel.R8, 4, 4), flat(pixel.R8, 3, 2)
	cube := noise(texture.Desc{Format: pixel.R8, Shape: texture.Cube, Width: 2, Height: 2}, 0)
	_, arrayErr := assemble.Array(t.Context(), textures{a, cube}, defaults)
	_, mipsErr := assemble.Mips(t.Context(), textures{a, b}, defaults)
	_, nilErr := assemble.Volume(t.Context(), textures{a, nil}, defaults)
	_, packErr := assemble.Pack(t.Context(), [4]assemble.Channel{{From: a}, {From: cube}}, defaults)
	for _, err := range []error{arrayErr, mipsErr, nilErr, packErr} {
		if bad, ok := errors.AsType[*assemble.InputError](err); !ok || bad.Index != 1 {
			t.Errorf("got %v", err)
		}
	}
}

// directions returns a panorama whose texels are the directions in which they lie.
func directions() *texture.Texture {
	const width, height = 148, 74
	t := flat(pixel.RGBA32F, width, height)
	for i := range width * height {
		east, ahead := math.Sincos((float64(i%width)+0.5)/width*2*math.Pi - math.Pi)
		ring, up := math.Sincos((float64(i/width) + 0.5) / height * math.Pi)
		copy(alloc.Floats(t.Data)[4*i:], []float32{float32(ring * east), float32(up), float32(ring * ahead), 1})
	}
	return t
}

func TestLatLongAgreesWithCubeAddressing(t *testing.T) {
	var first []byte
	cputest.EachPath(t, func(t *testing.T) {
		cube := must(assemble.Fold(t.Context(), directions(), assemble.ByAspect, defaults))
		if first == nil {
			first = cube.Data
		}
		if !bytes.Equal(first, cube.Data) {
			t.Error("the paths differ")
		}
		n := cube.Width
		for i := range 6 * n * n {
			v := alloc.Floats(cube.Data)[4*i:]
			x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
			// The s, t and major axis of each face, as OpenGL and Vulkan give them.
			at := [6][3]float64{{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}}[i/n/n]
			column, row := (at[0]/at[2]+1)/2*float64(n)-0.5, (at[1]/at[2]+1)/2*float64(n)-0.5
			pole := i/n/n/2 == 1 && i%(n*n) == n*n/2
			if at[2] <= 0 || !pole && math.Hypot(column-float64(i%n), row-float64(i/n%n)) > 0.05 {
				t.Fatalf("texel %d,%d of face %d points at %.2f,%.2f", i%n, i/n%n, i/n/n, column, row)
			}
		}
	})
}

func TestLatLongKeepsFlatColours(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA8S, pixel.BGR8, pixel.RG16} {
		texel := []byte{10, 200, 77, 0}[:format.Pitch(1)]
		if cube := must(assemble.Fold(t.Context(), flat(format, 8, 4, texel...), assemble.LatLong, defaults)); !bytes.Equal(cube.Data, bytes.Repeat(texel, 24)) {
			t.Errorf("%v: %v became %v", format, texel, cube.Data[:8])
		}
	}
}

func TestCrossesHaveNoSeamsAndFoldBack(t *testing.T) {
	cube := must(assemble.Fold(t.Context(), directions(), assemble.LatLong, defaults))
	for _, layout := range []assemble.Layout{assemble.HorizontalCross, assemble.VerticalCross, assemble.HorizontalStrip, assemble.VerticalStrip} {
		picture := must(assemble.Unfold(t.Context(), cube, 0, 0, layout, defaults))
		if !bytes.Equal(must(assemble.Fold(t.Context(), picture, assemble.ByAspect, defaults)).Data, cube.Data) {
			t.Errorf("layout %d does not fold back", layout)
		}
		v := alloc.Floats(picture.Data)
		for _, step := range []int{4, 4 * picture.Width} {
			for i := 0; layout <= assemble.VerticalCross && i+step < len(v); i++ {
				if bothDrawn := v[i|3] > 0 && v[i|3+step] > 0 && (step > 4 || (i/4+1)%picture.Width != 0); bothDrawn && math.Abs(float64(v[i]-v[i+step])) > 0.1 {
					t.Fatalf("layout %d has a seam at texel %d", layout, i/4)
				}
			}
		}
	}
}

func BenchmarkLatLong(b *testing.B) {
	panorama := noise(texture.Desc{Format: pixel.RGBA8, Width: 4096, Height: 2048}, 1)
	for b.Loop() {
		must(assemble.Fold(b.Context(), panorama, assemble.LatLong, assemble.Options{Threads: 1}))
	}
	b.ReportMetric(4096*2048e-6*float64(b.N)/b.Elapsed().Seconds(), "MP/s")
}

func TestIntegersKeepTheirValues(t *testing.T) {
	small, large, negative := flat(pixel.R8UI, 1, 1, 7), flat(pixel.R16UI, 1, 1, 0x34, 0x12), flat(pixel.R8I, 1, 1, 0xF9)
	array := must(assemble.Array(t.Context(), textures{small, large}, defaults))
	if array.Format != pixel.RGBA16UI || !bytes.Equal(array.Data[:2], []byte{7, 0}) || !bytes.Equal(array.Data[8:10], []byte{0x34, 0x12}) {
		t.Errorf("the array is %v with % X", array.Format, array.Data)
	}
	packed := must(assemble.Pack(t.Context(), [4]assemble.Channel{{From: large}, {From: negative}}, defaults))
	if want := []byte{0x34, 0x12, 0, 0, 0xF9, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0, 1, 0, 0, 0}; packed.Format != pixel.RGBA32I || !bytes.Equal(packed.Data, want) {
		t.Errorf("the packed texel is %v with % X", packed.Format, packed.Data)
	}
}

func TestColourSpacesSurviveOrAreApplied(t *testing.T) {
	linear := texture.Space{Transfer: 8}
	face, panorama, plain := flat(pixel.RGBA8, 1, 1, 128, 128, 128, 255), flat(pixel.RGBA8, 4, 2), flat(pixel.RGBA8, 1, 1)
	face.Notes.Space, panorama.Notes.Space = linear, linear
	cube := must(assemble.Cube(t.Context(), textures{face, face, face, face, face, face}, defaults))
	for name, got := range map[string]*texture.Texture{
		"cube":     cube,
		"unfolded": must(assemble.Unfold(t.Context(), cube, 0, 0, assemble.ByAspect, defaults)),
		"folded":   must(assemble.Fold(t.Context(), panorama, assemble.ByAspect, defaults)),
	} {
		if got.Notes.Space != linear {
			t.Errorf("%s has the space %+v", name, got.Notes.Space)
		}
	}
	// Half the light is 188 in sRGB.
	if mixed := must(assemble.Array(t.Context(), textures{face, plain}, defaults)); mixed.Data[0] != 188 || mixed.Notes.Space != plain.Notes.Space {
		t.Errorf("inputs in two spaces give %v in %+v", mixed.Data, mixed.Notes.Space)
	}
}

func TestInputsAreTurnedUpright(t *testing.T) {
	lying := flat(pixel.L8, 2, 1)
	lying.Data, lying.Notes.Orientation = []byte{1, 2}, 8 // its left end is its bottom
	for _, other := range []*texture.Texture{lying, flat(pixel.RGBA8, 1, 2)} {
		array := must(assemble.Array(t.Context(), textures{lying, other}, defaults))
		if array.Width != 1 || array.Data[0] != 2 || array.Data[array.Format.Pitch(1)] != 1 {
			t.Errorf("beside %v it gives %v with %v", other.Desc, array.Desc, array.Data)
		}
	}
}
