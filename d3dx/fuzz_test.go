package d3dx_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var smallLimits = d3dx.Options{Limits: texture.Limits{MaxEdge: 64, MaxBytes: 1 << 18}}

func pick[T any](from []T, i uint8) T { return from[int(i)%len(from)] }

// likelyFilter turns any bits into a valid filter.
func likelyFilter(bits uint16) d3dx.Filter {
	return d3dx.Filter(bits>>8%5+1) | d3dx.Filter(bits&0x7F)<<16
}

func wantSomeResult(t *testing.T, err error) {
	if _, ok := errors.AsType[gpu.Result](err); err != nil && !ok {
		t.Fatalf("%v has no result", err)
	}
}

func FuzzTextureParams(f *testing.F) {
	files := [][]byte{
		picture(13, 7), dx10File(pixel.BC6H, 5, 9, noise(96)), dx10File(pixel.RGBA8SRGB, 3, 1, noise(12)),
		ddsHeader{format: d3dx.FormatDXT4, width: 10, height: 6, levels: 5, cube: true}.marked(),
		ddsHeader{format: d3dx.FormatYUY2, width: 5, height: 3, depth: 6, levels: 2}.marked(),
		ddsHeader{format: d3dx.FormatP8, width: 8, height: 2}.file(noise(1024 + 16)),
	}
	for i := range uint8(120) {
		f.Add(i, i/6%3, i/18, i, int8(i%7*3-3), int8(i%5*4-3), int8(i%3), int8(i%4), uint16(i/40)<<9, i/50, uint16(i)*331, uint32(i)<<24|uint32(i), uint32(i%2)*0xFF010101)
	}
	f.Fuzz(func(t *testing.T, file, shape, preset, format uint8, width, height, depth, levels int8, usage uint16, pool uint8, filter uint16, mipFilter, key uint32) {
		create := pick([]func(gpu.Device, []byte, params) (gpu.Texture, d3dx.ImageInfo, error){
			d3dx.CreateTextureFromFileInMemoryEx, d3dx.CreateCubeTextureFromFileInMemoryEx, d3dx.CreateVolumeTextureFromFileInMemoryEx,
		}, shape)
		p := params{ // -1 to -3 are the special values
			Width: uint32(width), Height: uint32(height), Depth: uint32(depth), MipLevels: uint32(levels),
			Usage: d3dx.Usage(usage), Pool: d3dx.Pool(pool), Format: d3dx.FormatOf(pixel.Format(format)),
			Filter: likelyFilter(filter), MipFilter: d3dx.Filter(mipFilter), ColorKey: key, Options: smallLimits,
		}
		if format == 255 {
			p.Format = d3dx.FromFile
		}
		if filter&0x80 != 0 {
			p.Palette = new(pixel.Palette)
		}
		dev := memory.New(pick(memory.Presets(), preset).Options)
		tex, _, err := create(dev, pick(files, file), p)
		if wantSomeResult(t, err); errors.Is(err, d3dx.ErrInvalidData) {
			t.Fatalf("a good file gave %v", err)
		}
		if err != nil {
			return
		}
		p.Threads = 1
		again, _, err := create(dev, pick(files, file), p)
		check(t, err)
		for _, step := range []func(gpu.Texture) error{
			func(gpu.Texture) error { return nil },
			func(tex gpu.Texture) error { return d3dx.FilterTexture(tex, nil, uint32(pool), p.Filter, smallLimits) },
			func(tex gpu.Texture) error {
				return d3dx.ComputeNormalMap(tex, tex, nil, 0, 1<<(key%5), float32(width), smallLimits)
			},
		} {
			err, otherErr := step(tex), step(distant{again})
			wantSomeResult(t, err)
			if gpu.ResultOf(err) != gpu.ResultOf(otherErr) || !bytes.Equal(must(gpu.ReadBack(tex)).Data, must(gpu.ReadBack(again)).Data) {
				t.Fatalf("%v differs by the threads or by where its bytes are: %v, %v", tex.Desc().Desc, err, otherErr)
			}
		}
		saved, err := d3dx.SaveTextureToFileInMemory(d3dx.ImageFileFormat(key%9), tex, nil, noOptions)
		if err != nil {
			wantResult(t, err, d3dx.ErrInvalidCall)
		} else if _, _, err := d3dx.CreateTextureFromFileInMemoryEx(anyDevice(), saved, params{}); err != nil {
			t.Fatalf("%v was saved as %v, but does not load: %v", tex.Desc().Desc, d3dx.ImageFileFormat(key%9), err)
		}
	})
}

func FuzzBoxes(f *testing.F) {
	formats := pixel.Formats()
	for i := range uint8(len(formats)) {
		f.Add(i, i*7, uint16(i)*331, uint32(i%2), uint32(i%3)<<20|0x15932, uint32(i%2)<<20|0x02701+uint32(i%5)<<8)
	}
	// Each hexadecimal digit is a corner or a size.
	boxOf := func(v uint32) *d3dx.Box {
		x, y, z := v&15, v>>4&15, v>>20&3
		return box(x, y, z, x+v>>8&15, y+v>>12&15, z+v>>16&3+1)
	}
	f.Fuzz(func(t *testing.T, from, to uint8, filter uint16, key, srcBox, dstBox uint32) {
		src, dst := texture.NewSurface(pick(formats, from), 15, 14, 4), texture.NewSurface(pick(formats, to), 17, 13, 4)
		copy(src.Pix, noise(len(src.Pix)))
		p := d3dx.VolumeParams{SrcBox: boxOf(srcBox), DestBox: boxOf(dstBox), Filter: likelyFilter(filter), ColorKey: key}
		err := d3dx.LoadVolumeFromMemory(d3dx.Memory(dst), src, p)
		wantSomeResult(t, err)

		// A surface that is reached through its methods must get the same bytes.
		other := texture.NewSurface(dst.Format, 17, 13, 4)
		otherErr := d3dx.LoadVolumeFromVolume(struct{ d3dx.Surface }{d3dx.Memory(other)}, struct{ d3dx.Surface }{d3dx.Memory(src)}, p)
		if gpu.ResultOf(err) != gpu.ResultOf(otherErr) || !bytes.Equal(dst.Pix, other.Pix) {
			t.Fatalf("%v to %v differs by the kind of surface: %v, %v", src.Format, dst.Format, err, otherErr)
		}
		if _, err := d3dx.SaveVolumeToFileInMemory(d3dx.ImageFileFormat(key%9), d3dx.Memory(src), nil, p.SrcBox, noOptions); err != nil {
			wantResult(t, err, d3dx.ErrInvalidCall)
		}
	})
}
