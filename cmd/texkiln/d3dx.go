package main

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// creators are the D3DX functions, by the shape that they make.
var creators = [...]struct {
	fromFile func(gpu.Device, string, d3dx.TextureParams) (gpu.Texture, d3dx.ImageInfo, error)
	fromFS   func(gpu.Device, fs.FS, string, d3dx.TextureParams) (gpu.Texture, d3dx.ImageInfo, error)
}{
	texture.Flat:   {d3dx.CreateTextureFromFileEx, d3dx.CreateTextureFromFSEx},
	texture.Cube:   {d3dx.CreateCubeTextureFromFileEx, d3dx.CreateCubeTextureFromFSEx},
	texture.Volume: {d3dx.CreateVolumeTextureFromFileEx, d3dx.CreateVolumeTextureFromFSEx},
}

// A d3dxCall holds the flags of "texkiln d3dx".
type d3dxCall struct {
	con           *console
	params        d3dx.TextureParams
	shape         texture.Shape
	device        deviceChoice
	output        output
	palette, json bool
}

type d3dxRecord struct {
	HResult string     `json:"hresult"`
	Width   int        `json:"width"`
	Height  int        `json:"height"`
	Depth   int        `json:"depth"`
	Mips    int        `json:"mips"`
	Format  string     `json:"format"`
	Source  *imageInfo `json:"source,omitempty"`
	Reason  string     `json:"reason,omitempty"`
}

type imageInfo struct {
	Width  uint32 `json:"width"`
	Height uint32 `json:"height"`
	Depth  uint32 `json:"depth"`
	Mips   uint32 `json:"mips"`
	Format string `json:"format"`
}

func d3dxCommand(con *console) *cobra.Command {
	c := d3dxCall{con: con}
	cmd := &cobra.Command{
		Use:   "d3dx FILE",
		Short: "Make a texture as D3DXCreateTextureFromFileEx does",
		Long: `Make a texture on a device as D3DXCreateTextureFromFileEx does, with its parameters, defaults and results.
A parameter takes names or numbers, and a number means what it does in C.`,
		Example: `  texkiln d3dx sprite.bmp --color-key FFFF00FF --json
  texkiln d3dx photo.jpg --width nonpow2 --height nonpow2 --format DXT1 -o photo.dds
  texkiln d3dx photo.jpg --caps square
  texkiln d3dx sky.dds --shape cube --device vulkan`,
		Args: takes(1, 1, "one file"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	p, sizes := &c.params, []string{"default", "nonpow2", "from-file"}
	filterWords := []string{"default", "none", "point", "linear", "triangle", "box"}
	parsedFlag(cmd, &p.Width, "width", "`SIZE`: a number, default (the next power of two), nonpow2 or from-file", d3dx.ParseSize, sizes...)
	parsedFlag(cmd, &p.Height, "height", "`SIZE`, as for --width", d3dx.ParseSize, sizes...)
	parsedFlag(cmd, &p.Depth, "depth", "`SIZE` of a volume, as for --width", d3dx.ParseSize, sizes...)
	parsedFlag(cmd, &p.MipLevels, "mip-levels,m", "`LEVELS`: a number, default (all) or from-file", d3dx.ParseSize, "default", "from-file")
	parsedFlag(cmd, &p.Usage, "usage", "`FLAGS` among rendertarget, dynamic and autogenmipmap", d3dx.ParseUsage, "rendertarget", "dynamic", "autogenmipmap")
	parsedFlag(cmd, &p.Format, "format,f", "`FORMAT`, such as A8R8G8B8 or DXT5, unknown or from-file", d3dx.ParseFormat)
	parsedFlag(cmd, &p.Pool, "pool", "`POOL`: default, managed, systemmem or scratch", d3dx.ParsePool, "default", "managed", "systemmem", "scratch")
	parsedFlag(cmd, &p.Filter, "filter", "`FILTER`: none, point, linear, triangle or box, with mirror, dither or srgb (default triangle,dither)", d3dx.ParseFilter, filterWords...)
	parsedFlag(cmd, &p.MipFilter, "mip-filter", "`FILTER` for mips, which may have skip=N (default box)", d3dx.ParseFilter, filterWords...)
	parsedFlag(cmd, &p.ColorKey, "color-key", "colour, as `AARRGGBB`, that becomes transparent black", option.ParseColor)
	cmd.Flags().BoolVar(&c.palette, "palette", false, "pass a palette, so that an indexed file may stay P8")
	choiceFlag(cmd, &c.shape, "shape", "`SHAPE`, which picks the function: %s (default 2d)", option.Names{texture.Flat: "2d", texture.Cube: "cube", texture.Volume: "volume"})
	c.device.flags(cmd)
	c.output.flags(cmd, "save what is read back from the device to a `FILE`")
	resourceFlags(cmd, &p.Threads, &p.Limits)
	cmd.Flags().BoolVar(&c.json, "json", false, "print the result as a JSON object")
	return cmd
}

func (c *d3dxCall) run(ctx context.Context, path string) error {
	if err := c.device.validate(); err != nil {
		return err
	}
	if c.output.path != "" {
		if err := c.output.settleType(".dds"); err != nil {
			return err
		}
		if kind, _ := codec.TypeOf(c.output.extension); kind > codec.PFM {
			return usagef("%s: D3DX does not write %v; 'texkiln convert' does", c.output.path, kind)
		}
	}
	record := d3dxRecord{Format: d3dx.FormatUnknown.String()}
	err := c.call(ctx, path, &record)
	record.HResult = gpu.ResultOf(err).Hex()
	if err != nil {
		record.Reason = err.Error()
	}
	switch from := record.Source; {
	case c.json:
		printJSON(c.con, record)
	case err == nil:
		depth := ""
		if c.shape == texture.Volume {
			depth = ", " + count(record.Depth, "slice")
		}
		c.con.resultf("%s: %dx%d %s%s, %s (from %dx%d %s, %s)", path, record.Width, record.Height, record.Format, depth,
			count(record.Mips, "level"), from.Width, from.Height, from.Format, count(int(from.Mips), "level"))
	}
	return err
}

func (c *d3dxCall) call(ctx context.Context, path string, record *d3dxRecord) error {
	if c.output.path != "" {
		if err := c.output.prepare(c.con, path); err != nil {
			return err
		}
	}
	dev, err := c.device.open()
	if err != nil {
		return err
	}
	defer dev.Close()
	if c.params.Context = ctx; c.palette {
		c.params.Palette = pixel.NewPalette()
	}
	tex, info, err := c.create(dev, path)
	if err != nil {
		return err
	}
	defer tex.Release()
	desc := tex.Desc()
	record.Width, record.Height, record.Depth, record.Mips = desc.Width, desc.Height, desc.Depth, desc.Levels
	record.Format = d3dx.FormatOf(desc.Format).String()
	record.Source = &imageInfo{info.Width, info.Height, info.Depth, info.MipLevels, info.Format.String()}
	if c.output.path == "" {
		return nil
	}
	kind, _ := codec.TypeOf(c.output.extension)
	file, err := d3dx.SaveTextureToFileInMemory(d3dx.ImageFileFormat(kind), tex, c.params.Palette, c.params.Options)
	if err != nil {
		return inFile(c.output.path, err)
	}
	return c.output.writeBytes(ctx, c.con, file)
}

func (c *d3dxCall) create(dev gpu.Device, path string) (gpu.Texture, d3dx.ImageInfo, error) {
	if path != batch.Stream {
		return creators[c.shape].fromFile(dev, path, c.params)
	}
	tex, info, err := creators[c.shape].fromFS(dev, streamFS{c.con.in}, "", c.params)
	return tex, info, inInput(path, err)
}

// A streamFS is a file system whose only file is a stream, which is how package d3dx takes one.
type streamFS struct{ io.Reader }

func (s streamFS) Open(string) (fs.File, error) { return s, nil }
func (streamFS) Stat() (fs.FileInfo, error)     { return nil, errors.ErrUnsupported }
func (streamFS) Close() error                   { return nil }
