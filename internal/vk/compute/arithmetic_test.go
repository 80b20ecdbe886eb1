package compute

import (
	"bytes"
	"errors"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/spirv"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var side = flag.Int("imitate", 0, "compress pictures of this `side` to every kind of format on the imitated GPU")

type floats = lanes.Float32s

func newForm[R floats | lanes.Mask32s](operands int, body func(x []floats) R) *spirv.Function {
	var shaders lanes.Shaders
	lanes.Form(&shaders, "", operands, body)
	return spirv.Unpack(string(shaders.Pack()))[""]
}

// roughly moves a finite result that is not zero by up to two places, as Vulkan allows.
func roughly(x floats) floats {
	k, bits := x.Kernel(), x.AsInt32s()
	moved := bits.Add(bits.Mul(k.Int(0x61C88647)).ShiftAllRightUnsigned(16).Mul(k.Int(5)).ShiftAllRight(16)).Sub(k.Int(2))
	return moved.AsFloat32s().Merge(x, x.Abs().Greater(k.Float(0x1p-120)).And(x.Abs().Less(k.Float(0x1p127))))
}

func flushed(x floats) floats {
	k, bits := x.Kernel(), x.AsInt32s()
	return bits.And(k.Int(math.MinInt32).Merge(k.Int(-1), bits.And(k.Int(0x7F800000)).Equal(k.Int(0)))).AsFloat32s()
}

// gpuFaults imitates the usual GPU: it fuses, it divides and takes roots only roughly, and it takes subnormals as zero.
func gpuFaults(m *Machine) map[spirv.Op]*spirv.Function {
	binary := func(f func(x, y floats) floats) *spirv.Function {
		return newForm(2, func(x []floats) floats { return flushed(f(flushed(x[0]), flushed(x[1]))) })
	}
	comparison := func(f func(x, y floats) lanes.Mask32s) *spirv.Function {
		return newForm(2, func(x []floats) lanes.Mask32s { return f(flushed(x[0]), flushed(x[1])) })
	}
	fused := map[spirv.Op]*spirv.Function{spirv.Fma: m.library(shaders)["quick MulAdd"]}
	return map[spirv.Op]*spirv.Function{
		spirv.OpFAdd: binary(floats.Add), spirv.OpFSub: binary(floats.Sub), spirv.OpFMul: binary(floats.Mul),
		spirv.OpFDiv:            binary(func(x, y floats) floats { return roughly(x.Div(y)) }),
		spirv.Sqrt:              newForm(1, func(x []floats) floats { return roughly(flushed(x[0]).Sqrt()) }),
		spirv.Fma:               newForm(3, func(x []floats) floats { return flushed(flushed(x[0]).MulAdd(flushed(x[1]), flushed(x[2]))) }).With(fused),
		spirv.OpFOrdGreaterThan: comparison(floats.Greater), spirv.OpFOrdGreaterThanEqual: comparison(floats.GreaterEqual), spirv.OpFOrdEqual: comparison(floats.Equal),
	}
}

// imitate probes again, with faults.
func imitate(m *Machine, faults map[spirv.Op]*spirv.Function, allExact bool) error {
	m.faults, m.arithmetic = faults, arithmetic{}
	return m.chooseForms(allExact)
}

func TestTheProbeFindsFaults(t *testing.T) {
	m := open(t, newDevice(t), Options{})
	usual := gpuFaults(m)
	for _, c := range []struct {
		op    spirv.Op
		fault *spirv.Function
		want  []string
	}{
		{spirv.Fma, newForm(3, func(x []floats) floats { return x[0].Mul(x[1]).Add(x[2]) }), []string{"quick MulAdd", "exact Div", "exact Sqrt"}},
		{spirv.OpFAdd, newForm(2, func(x []floats) floats { return roughly(x[0].Add(x[1])) }), []string{"exact Add", "quick Div", "quick Sqrt"}},
		{spirv.RoundEven, newForm(1, func(x []floats) floats { return x[0].Add(x[0].Kernel().Float(.5)).Floor() }), []string{"quick Div", "quick Sqrt", "exact RoundToEven"}},
		{
			spirv.OpFOrdGreaterThan, newForm(2, func(x []floats) lanes.Mask32s { return x[0].LessEqual(x[1]).Not() }),
			[]string{"quick Div", "quick Sqrt", "exact Min", "exact Max", "exact Greater"},
		},
	} {
		faults := maps.Clone(usual)
		faults[c.op] = c.fault
		if must(t, imitate(m, faults, false)); !slices.Equal(m.Forms(), c.want) {
			t.Errorf("with a fault in op %d the forms are %q, want %q", c.op, m.Forms(), c.want)
		}
	}
	must(t, imitate(m, usual, true))

	var shaders lanes.Shaders
	lanes.Form(&shaders, "", 1, func(x []lanes.Int32s) floats { return x[0].AsFloat32s() })
	err := imitate(m, map[spirv.Op]*spirv.Function{spirv.OpConvertSToF: spirv.Unpack(string(shaders.Pack()))[""]}, false)
	if !errors.Is(err, gpu.ErrNotAvailable) {
		t.Errorf("a device that cannot convert gave %v", err)
	}
}

// nearlyFlat returns patches of texels that hardly differ, whose moments are the smallest numbers, and some noise.
func nearlyFlat(format pixel.Format, side int) texture.Surface {
	s, size, grain := texture.NewSurface(format, side, side, 1), format.Pitch(1), rand.New(rand.NewPCG(1, 1))
	for i := range s.Pix {
		x, y := i/size%side, i/size/side
		patch := rand.New(rand.NewPCG(uint64(y/8*side+x/8), 2))
		s.Pix[i] = byte(patch.Uint64() >> (i % size * 8))
		if grain.IntN(1+patch.IntN(20)) == 0 {
			s.Pix[i] ^= byte(grain.IntN(2 << patch.IntN(8)))
		}
	}
	return s
}

func TestAnImitatedGPUGivesTheCPUsBytes(t *testing.T) {
	m := open(t, newDevice(t), Options{})
	if must(t, imitate(m, gpuFaults(m), false)); !slices.Equal(m.Forms(), []string{"quick Div", "quick Sqrt"}) {
		t.Errorf("the forms are %q", m.Forms())
	}
	formats := []pixel.Format{pixel.BC4}
	if *side > 0 {
		formats = append(formats, pixel.BC1, pixel.BC3, pixel.BC6H, pixel.BC6HS, pixel.BC7, pixel.ASTC4x4, pixel.ASTC(8, 6, false))
	}
	for _, format := range formats {
		src, how, record := nearlyFlat(blocks.Texels(format), max(*side, 64)), texture.Encoding{Quality: recipe.Best, ExactAlpha: true}, bc.Record
		want := texture.NewSurface(format, src.Width, src.Height, 1)
		must(t, blocks.CodecOf(format).Compress(want, src, how))
		if format.IsASTC() {
			record = astc.Record
		}
		recording, err := record(format, src.Format, how)
		must(t, err)
		p, err := m.NewProgram(recording.Script)
		must(t, err)
		size, differing := format.Pitch(1), 0
		must(t, m.Run(t.Context(), p, Job{
			Items: len(want.Pix) / size,
			Fill:  func(first, n int, input []byte) { recording.Stage(input, src, first, n) },
			Read: func(first, n int, output []byte) error {
				for i := range n {
					if !bytes.Equal(output[i*size:][:size], want.Pix[(first+i)*size:][:size]) {
						differing++
					}
				}
				return nil
			},
		}))
		if differing > 0 {
			t.Errorf("%d blocks of %v differ", differing, format)
		}
	}
}

func TestModulesAreValid(t *testing.T) {
	validator, err := exec.LookPath("spirv-val")
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	validate := func(f *spirv.Function) {
		cmd := exec.CommandContext(t.Context(), validator, "--target-env", "vulkan1.0", "-")
		cmd.Stdin = bytes.NewReader(lane.Bytes(spirv.Assemble(f)))
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", f.Name, err, output)
		}
	}
	forBC, err := bc.Record(pixel.BC1, pixel.RGBA8, texture.Encoding{})
	must(t, err)
	forASTC, err := astc.Record(pixel.ASTC4x4, pixel.RGBA8, texture.Encoding{})
	must(t, err)
	own := spirv.Unpack(shaders)
	for _, library := range []map[string]*spirv.Function{spirv.Unpack(forBC.Shaders), spirv.Unpack(forASTC.Shaders), own} {
		for _, f := range library {
			if f.Code[0].Op != spirv.OpFunctionParameter {
				validate(f)
			}
		}
	}
	for way := range 3 {
		var a arithmetic
		for i, o := range operations {
			a[i] = min(way, len(o.ways)-1)
			if name := o.ways[a[i]]; name != native && own[name+" "+o.name] == nil {
				t.Errorf("there is no %s %s", name, o.name)
			}
		}
		validate(own["probe"].With(a.forms(own)))
	}
}
