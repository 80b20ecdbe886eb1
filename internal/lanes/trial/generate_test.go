//go:build !generated

package trial

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/internal/lanes"
)

var (
	qemu = flag.String("qemu", "", "test the NEON path under this arm64 `emulator`")
	x86  = flag.Bool("386", false, "test the paths of a 32-bit x86 program")
)

// generate writes all the kernels into a new folder, and returns the files' paths.
func generate(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("GOPACKAGE", "trial")
	f := lanes.NewFile("trial")

	var cases []lanes.Case
	add := func(key string, body func(*lanes.Kernel)) {
		name := fmt.Sprint("kernel", len(cases))
		f.Kernel(name, "is "+key+".", body)
		cases = append(cases, lanes.Case{Key: fmt.Sprintf("%q", key), Kernel: name})
	}
	for _, op := range operations {
		add(op.name, op.kernel)
	}
	for i := range *programCount {
		add(fmt.Sprint("program", i), newProgram(*seed+uint64(i)).kernel)
	}
	for _, m := range moves {
		add(m.name, m.kernel)
	}
	f.Switch("run", "runs a kernel by name.", "string", cases)
	addWrapperKernels(f)
	f.Write()

	files, err := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func addWrapperKernels(f *lanes.File) {
	f.Kernel("addRows", "adds a multiple of each lane's number to 3 rows, and counts in total.", func(k *lanes.Kernel) {
		dst, src := k.OutRows("dst", lanes.Float32, 4, 3), k.InRows("src", lanes.Uint16, 2, 3)
		total, step, gain := k.InOut("total", lanes.Int32, 4), k.WordParam("step"), k.FloatParam("gain")
		number := k.Position().Broadcast().Add(k.LaneIndex()).ConvertToFloat32()
		for i := range dst {
			dst[i].StoreFloat(number.MulAdd(gain, src[i].LoadBytes(2).ConvertToFloat32()))
		}
		total.Store(total.Load().Add(step))
	})
	f.Kernel("addToPadded", "adds bytes to 2 padded rows.", func(k *lanes.Kernel) {
		rows, src := k.InOutRows("rows", lanes.Int32.Padded(), 4, 2), k.In("src", lanes.Byte, 1)
		for _, row := range rows {
			row.Store(row.Load().Add(src.LoadBytes(1)))
		}
	})
	f.PaddedKernel("gatherNear", "gathers with spreads 1, 2, 4 and 8.", func(k *lanes.Kernel) {
		dst, index := k.OutRows("dst", lanes.Int32, 4, 4), k.InRows("index", lanes.Int32, 4, 4)
		table := k.Buffer("table", lanes.Int32).Add(k.IntParam("skip").Times(4))
		for i := range dst {
			dst[i].Store(table.Plus(-4).GatherNear(index[i].Load(), 1<<i, 2)[1])
		}
	})
	f.Func("shiftRows", "moves the first 4 words of each lane's row to the next row, and fills the first from fill.", func(k *lanes.Kernel) {
		rows, pitch, fill := k.OutBuffer("rows", lanes.Byte), k.IntParam("pitch"), k.Buffer("fill", lanes.Uint32)
		words := rows.LoadPitched(pitch)
		for j := range words {
			words[j] = words[j].ShiftLanesUp(fill.Plus(4 * j).Broadcast())
		}
		rows.StorePitched(pitch, words)
	})
	f.Kernel("loadScalars", "adds a scalar from memory to a table's entry.", func(k *lanes.Kernel) {
		dst, src := k.Out("dst", lanes.Int32, 4), k.Buffer("src", lanes.Byte)
		entry := k.FloatTable([]float32{1, 2, 3}).Add(k.IntParam("i").Times(4)).BroadcastFloat()
		sum := src.Plus(3).ScalarInt32().ShiftRight(8)
		dst.Store(sum.Broadcast().Add(entry.ConvertToInt32()))
	})
}

// A program whose result did not depend on its input would prove little.
func TestProgramsKeepLanesDistinct(t *testing.T) {
	for i := range *programCount {
		p, seen := newProgram(*seed+uint64(i)), map[[programWords]uint32]bool{}
		for n := range uint32(20) {
			words := [programWords]uint32{n, n << 8, n << 16, ^n}
			p.run(words[:], 7)
			seen[words] = true
		}
		if len(seen) != 20 {
			t.Errorf("program %d gives %d results for 20 inputs", i, len(seen))
		}
	}
}

func TestGeneratedKernels(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	replace := map[string]string{}
	for _, file := range generate(t) {
		replace[filepath.Join(here, filepath.Base(file))] = file
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	overlayPath := filepath.Join(t.TempDir(), "overlay.json")
	if err := os.WriteFile(overlayPath, overlay, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-vet=all", "-tags=generated", "-overlay="+overlayPath)
	if *qemu != "" {
		cmd.Args = append(cmd.Args, "-exec="+*qemu)
		cmd.Env = append(os.Environ(), "GOARCH=arm64")
	}
	if *x86 {
		cmd.Env = append(os.Environ(), "GOARCH=386")
	}
	cmd.Args = append(cmd.Args, ".", fmt.Sprint("-seed=", *seed), fmt.Sprint("-programs=", *programCount))
	cmd.Dir = here
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
