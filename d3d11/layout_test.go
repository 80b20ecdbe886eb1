package d3d11

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/devicetest"
)

// wantOffsets checks the offset of each field, then the size.
func wantOffsets[T any](t *testing.T, packing Packing, want ...int) {
	t.Helper()
	l, err := NewLayout[T](packing)
	must(t, err)
	var got []int
	for _, m := range l.Members() {
		got = append(got, m.Offset)
	}
	if got = append(got, l.Size()); !slices.Equal(got, want) {
		t.Errorf("%v with packing %d: got %v, want %v", reflect.TypeFor[T](), packing, got, want)
	}
}

// The offsets are from Microsoft's packing rules, D3DCompile's reflection and glslang.
func TestKnownLayouts(t *testing.T) {
	type short struct {
		A float32
		B [2]float32
		C float32
	}
	wantOffsets[short](t, HLSL, 0, 4, 12, 16)
	wantOffsets[short](t, Std140, 0, 8, 16, 32)
	type tagged struct {
		A    float32
		Name string                    `shader:"-"`
		B    struct{ X, Y, Z float32 } `shader:"vector"`
	}
	wantOffsets[tagged](t, HLSL, 0, 4, 16)
	wantOffsets[tagged](t, Std140, 0, 16, 32)
	type long struct {
		A [2]float32 `shader:"array"`
		B float32
		V [3]float32
		M [9]float32 `shader:"matrix"`
		E float32
		S struct {
			X [4]float32
			Y float32
		}
		Z float32
		R [2][3]float32
		Q float32
	}
	wantOffsets[long](t, HLSL, 0, 20, 32, 48, 92, 96, 116, 128, 156, 160)
	wantOffsets[long](t, Std140, 0, 32, 48, 64, 112, 128, 160, 176, 208, 224)
	wantOffsets[struct {
		A float32
		B [2]float32
		C [4]float32
		D float32
		E struct {
			A    [4]float32
			B, C float32
		}
		F bool
		G [2]float32 `shader:"array"`
		H int32
		I uint32
		J [3]float32
		K [3]float32 `shader:"array"`
	}](t, HLSL, 0, 4, 16, 32, 48, 72, 80, 100, 104, 112, 128, 176)
}

func TestPackWritesEveryByte(t *testing.T) {
	type value struct {
		Flags [2]bool
		x     float32
		List  [2]int32 `shader:"array"`
	}
	l, err := NewLayout[value](HLSL)
	must(t, err)
	dst, v := slices.Repeat([]byte{0xff}, 52), &value{[2]bool{true, true}, 1.5, [2]int32{-2, 7}}
	if n := testing.AllocsPerRun(1, func() { must(t, l.Pack(dst, v)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	words, _ := binary.Append(nil, binary.LittleEndian, []uint32{1, 1, math.Float32bits(1.5), 0, 0xfffffffe, 0, 0, 0, 7, 0, 0, 0, 0xffffffff})
	if !slices.Equal(dst, words) {
		t.Errorf("got %x, want %x", dst, words)
	}
	want(t, "a short slice", l.Pack(dst[:47], v), "needs 48 bytes")
}

func TestWhatCannotBePacked(t *testing.T) {
	_, err := Pack(HLSL, struct{ World [16]float32 }{})
	want(t, "an untagged matrix", err, `field World: [16]float32 is not a vector; tag it`)
	_, err = Pack(HLSL, struct{ In struct{ Time float64 } }{})
	want(t, "float64", err, "field In: field Time: a shader has no float64")
	_, err = Pack(HLSL, struct {
		M [12]float32 `shader:"matrix"`
	}{})
	want(t, "a matrix that is not square", err, "does not suit")
	_, err = Pack(HLSL, float32(1))
	want(t, "a scalar", err, "from a struct")
}

// TestRandomLayoutsAgreeWithGlslang gives one block of 300 random members to glslang.
// Its HLSL mode pads arrays and structs as fxc does not, so there it judges vectors only.
func TestRandomLayoutsAgreeWithGlslang(t *testing.T) {
	compiler, err := exec.LookPath("glslangValidator")
	if err != nil && runtime.GOOS == "linux" {
		devicetest.Unavailable(t, err)
	} else if err != nil {
		t.Skip(err)
	}
	for packing, language := range []struct{ flags, vector, block string }{
		HLSL:   {"-D -e main", "float", "cbuffer Block { %s }; float4 main() : SV_Position { return M0.x; }"},
		Std140: {"", "vec", "layout(std140, binding = 0) uniform Block { %s }; void main() { gl_Position = vec4(M0.x); }"},
	} {
		random, source := rand.New(rand.NewPCG(1, 2)), "#version 450\n"
		if Packing(packing) == HLSL {
			source = ""
		}
		var members func(n, depth int) (reflect.Type, string)
		members = func(n, depth int) (reflect.Type, string) {
			var fields []reflect.StructField
			var text string
			for i := range n {
				field, name := reflect.StructField{Name: fmt.Sprint("M", i), Type: reflect.TypeFor[float32]()}, "float"
				kind, rows := random.IntN(8), 2+random.IntN(3)
				aggregates := Packing(packing) == Std140 && i > 0
				if kind > 2 || i == 0 {
					field.Type, name = reflect.ArrayOf(rows, field.Type), fmt.Sprint(language.vector, rows)
				}
				if aggregates && kind == 6 {
					columns := 2 + random.IntN(3)
					field.Type, name = reflect.ArrayOf(columns, field.Type), fmt.Sprintf("mat%dx%d", columns, rows)
				} else if aggregates && kind == 7 && depth < 2 {
					var inner string
					field.Type, inner = members(rows, depth+1)
					name = fmt.Sprint("S", len(source))
					source += fmt.Sprintf("struct %s { %s };\n", name, inner)
				}
				text += name + " " + field.Name
				if length := 1 + random.IntN(3); aggregates && random.IntN(4) == 0 {
					if name == "float" {
						field.Tag = `shader:"array"`
					}
					field.Type, text = reflect.ArrayOf(length, field.Type), fmt.Sprintf("%s[%d]", text, length)
				}
				fields, text = append(fields, field), text+"; "
			}
			return reflect.StructOf(fields), text
		}
		block, text := members(300, 0)
		command := exec.Command(compiler, append(strings.Fields(language.flags+" -V -H --stdin -S vert -o"), filepath.Join(t.TempDir(), "out.spv"))...)
		command.Stdin = strings.NewReader(source + fmt.Sprintf(language.block, text))
		listing, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, listing)
		}

		ours, err := (&plan{packing: Packing(packing)}).fields(block, 0)
		must(t, err)
		theirs := regexp.MustCompile(`\(Block\) \d+ Offset (\d+)`).FindAllSubmatch(listing, -1)
		if len(theirs) != len(ours) {
			t.Fatalf("glslang gives %d offsets for %d members", len(theirs), len(ours))
		}
		for i, m := range ours {
			if string(theirs[i][1]) != strconv.Itoa(m.Offset) {
				t.Fatalf("packing %d: %s %v is at %d, want %s", packing, m.Name, block.Field(i).Type, m.Offset, theirs[i][1])
			}
		}
	}
}
