package memory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
)

// A Preset is a named set of limits. It stands for a kind of GPU, not for one model.
type Preset struct {
	Name    string
	Summary string
	Options Options
}

// Presets returns every preset, from the most capable to the least.
func Presets() []Preset {
	oldest := []pixel.Format{pixel.BGRA8, pixel.BGRX8, pixel.B5G6R5, pixel.BGR5A1, pixel.BGR5X1, pixel.BGRA4}
	older := slices.Concat(oldest, []pixel.Format{
		pixel.A8, pixel.L8, pixel.LA8, pixel.RG8S, pixel.RGBA8S, pixel.BC1, pixel.DXT2, pixel.BC2, pixel.DXT4, pixel.BC3,
		pixel.D16, pixel.D24S8, pixel.D24X8,
	})
	recent := slices.Concat(older, []pixel.Format{
		pixel.BGRX4, pixel.RGBA8, pixel.RGBX8, pixel.RGB10A2, pixel.BGR10A2, pixel.RG16, pixel.RGBA16, pixel.L16,
		pixel.RG16S, pixel.RGBA16S, pixel.UVLX8, pixel.BC4, pixel.BC5,
		pixel.R16F, pixel.RG16F, pixel.RGBA16F, pixel.R32F, pixel.RG32F, pixel.RGBA32F,
	})
	phone := slices.DeleteFunc(pixel.Formats(), func(f pixel.Format) bool {
		// ETC1 is not among Vulkan's formats, and few phones have HDR blocks.
		blocks := (f.IsASTC() || f.IsETC()) && f.Info().Vulkan != 0 && !f.IsFloat()
		return !blocks && !slices.Contains([]pixel.Format{
			pixel.RGBA8, pixel.BGRA8, pixel.RG8, pixel.R8, pixel.RGBA8S, pixel.RG8S, pixel.R8S, pixel.B5G6R5, pixel.BGR5A1, pixel.RGB10A2,
			pixel.R16F, pixel.RG16F, pixel.RGBA16F, pixel.R32F, pixel.RG32F, pixel.RGBA32F, pixel.RG11B10F, pixel.RGB9E5, pixel.D16, pixel.D32F,
		}, f.WithSRGB(false))
	})
	preset := func(name, summary string, formats []pixel.Format, level uint32, edge int, caps gpu.Caps) Preset {
		caps.Name, caps.MaxWidth, caps.MaxHeight = "memory ("+name+")", edge, edge
		caps.FeatureLevel, caps.Runtime = level, 1
		caps.Options = gpu.Options{ConstantBufferOffsetting: true, ConstantBufferPartialUpdate: true, MapNoOverwriteOnConstantBuffer: true}
		return Preset{name, summary, Options{Caps: &caps, Formats: formats}}
	}
	return []Preset{
		{"any", "every format, at any size", Options{}},
		preset("desktop", "a recent GPU under Direct3D 9: any size to 16384; no 24-bit, palette or video formats", recent, 0x9300, 16384,
			gpu.Caps{MaxCubeEdge: 16384, MaxVolumeEdge: 2048}),
		preset("phone", "a phone under Vulkan: any size to 4096; ASTC, ETC2 and EAC, but no BC", phone, 0xA000, 4096,
			gpu.Caps{MaxCubeEdge: 4096, MaxVolumeEdge: 256, MaxItems: 256}),
		preset("conditional", "a shader model 2 GPU: powers of two to 2048, or any size with one uncompressed level", older, 0x9200, 2048,
			gpu.Caps{MaxCubeEdge: 512, MaxVolumeEdge: 256, Pow2: true, CubePow2: true, VolumePow2: true, NonPow2Conditional: true}),
		preset("pow2", "a shader model 1 GPU: powers of two to 2048; cubes and volumes have one level", older, 0x9100, 2048,
			gpu.Caps{MaxCubeEdge: 512, MaxVolumeEdge: 256, Pow2: true, CubePow2: true, VolumePow2: true, NoCubeMips: true, NoVolumeMips: true}),
		preset("square", "square powers of two to 1024; no cubes, volumes or compression", oldest, 0x9100, 1024,
			gpu.Caps{Pow2: true, SquareOnly: true}),
		preset("16-bit", "16-bit colour in powers of two to 256, with sides within 8 to 1", oldest[2:], 0x9100, 256,
			gpu.Caps{Pow2: true, MaxAspect: 8}),
		preset("no-mips", "one level only, to 1024; no cubes, volumes or compression", oldest, 0x9100, 1024,
			gpu.Caps{NoMips: true}),
	}
}

// Lookup returns the options of the preset with a name, in any letter case.
func Lookup(name string) (Options, error) {
	var names []string
	for _, p := range Presets() {
		if strings.EqualFold(p.Name, name) {
			return p.Options, nil
		}
		names = append(names, p.Name)
	}
	return Options{}, fmt.Errorf("unknown preset %q; the presets are %s", name, strings.Join(names, ", "))
}
