package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/batch"
)

// A bufferCall holds the flags of "texkiln buffer".
type bufferCall struct {
	con    *console
	desc   d3d11.BufferDesc
	rules  d3d11.Options
	device deviceChoice
	output output
	data   string

	sized, validate, json bool
}

type bufferRecord struct {
	HResult   string `json:"hresult"`
	Reason    string `json:"reason"`
	ByteWidth uint32 `json:"byte_width"`
}

func bufferCommand(con *console) *cobra.Command {
	c := bufferCall{con: con}
	cmd := &cobra.Command{
		Use:   "buffer",
		Short: "Make a buffer as ID3D11Device::CreateBuffer does, or learn which rule forbids it",
		Long: `Make a buffer as ID3D11Device::CreateBuffer does, or learn which rule forbids it.
Flags take names or numbers, joined by commas.`,
		Example: `  texkiln buffer --byte-width 20 --bind constant
  texkiln buffer --byte-width 131072 --bind constant --runtime 11.0 --validate --json
  texkiln buffer --data mesh.bin --usage immutable --bind vertex --device vulkan -o back.bin`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.sized = cmd.Flags().Changed("byte-width")
			return c.run(cmd.Context())
		},
	}
	f, d := cmd.Flags(), &c.desc
	f.Uint32Var(&d.ByteWidth, "byte-width", 0, "size in `BYTES` (default that of --data)")
	parsedFlag(cmd, &d.Usage, "usage", "`USAGE`: default, immutable, dynamic or staging", d3d11.ParseUsage, "default", "immutable", "dynamic", "staging")
	parsedFlag(cmd, &d.BindFlags, "bind", "bind `FLAGS`, such as vertex, index, constant, shader-resource or unordered-access", d3d11.ParseBindFlags,
		"vertex", "index", "constant", "shader-resource", "stream-output", "render-target", "unordered-access")
	parsedFlag(cmd, &d.CPUAccessFlags, "cpu-access", "`FLAGS` among read and write", d3d11.ParseCPUAccessFlags, "read", "write")
	parsedFlag(cmd, &d.MiscFlags, "misc", "other `FLAGS`, such as structured, allow-raw-views or drawindirect-args", d3d11.ParseMiscFlags,
		"structured", "allow-raw-views", "drawindirect-args")
	f.Uint32Var(&d.StructureByteStride, "stride", 0, "`BYTES` in an element of a structured buffer")
	parsedFlag(cmd, &c.rules.FeatureLevel, "feature-level", "`LEVEL` whose rules apply, 9_1 to 12_1 (default the device's)", d3d11.ParseFeatureLevel,
		"9_1", "9_2", "9_3", "10_0", "10_1", "11_0", "11_1", "12_0", "12_1")
	parsedFlag(cmd, &c.rules.Runtime, "runtime", "`VERSION` whose rules apply, such as 11.0 or 11.1 (default the device's)", d3d11.ParseRuntime, "11.0", "11.1")
	f.StringVar(&c.data, "data", "", "`FILE` of initial data, or -")
	f.BoolVar(&c.validate, "validate", false, "only check the arguments, which gives S_FALSE if they pass")
	c.device.flags(cmd)
	c.output.flags(cmd, "save what is read back from the device to a `FILE`")
	f.BoolVar(&c.json, "json", false, "print the result as a JSON object")
	return cmd
}

func (c *bufferCall) run(ctx context.Context) error {
	switch err := c.device.validate(); {
	case err != nil:
		return err
	case !c.sized && c.data == "":
		return usagef("buffer needs --byte-width or --data")
	case c.validate && c.output.path != "":
		return usagef("--validate makes no buffer for -o to save")
	}
	result, err := c.call(ctx)
	record := bufferRecord{ByteWidth: c.desc.ByteWidth}
	if err != nil {
		result, record.Reason = gpu.ResultOf(err), err.Error()
		if e, ok := errors.AsType[*gpu.Error](err); ok {
			record.Reason = e.Reason.Error()
		}
	}
	switch record.HResult = result.Hex(); {
	case c.json:
		printJSON(c.con, record)
	case err == nil && c.validate:
		c.con.resultf("%v: the arguments are valid", result)
	case err == nil:
		c.con.resultf("%v: made a buffer of %d bytes (usage %v, bind %v)", result, c.desc.ByteWidth, c.desc.Usage, c.desc.BindFlags)
	}
	return err
}

func (c *bufferCall) call(ctx context.Context) (gpu.Result, error) {
	if c.output.path != "" {
		if err := c.output.prepare(c.con, c.data); err != nil {
			return 0, err
		}
	}
	data, err := c.initialData()
	if err != nil {
		return 0, inInput(c.data, err)
	}
	backEnd, err := c.device.open()
	if err != nil {
		return 0, err
	}
	defer backEnd.Close()
	dev := d3d11.NewDevice(backEnd, c.rules)
	if c.validate {
		return dev.ValidateBuffer(c.desc, data)
	}
	buffer, err := dev.CreateBuffer(c.desc, data)
	if err != nil {
		return 0, err
	}
	defer buffer.Release()
	if c.output.path != "" {
		if data, err = buffer.ReadBack(); err == nil {
			err = c.output.writeBytes(ctx, c.con, data)
		}
	}
	return gpu.OK, err
}

// initialData reads no more than the buffer holds, and sizes a buffer that has no size.
func (c *bufferCall) initialData() ([]byte, error) {
	const tooLong = math.MaxUint32 + 1
	errTooLong := errors.New("4 GiB or more does not fit a buffer's ByteWidth")
	from, limit, expected := c.con.in, int64(tooLong), int64(0)
	if c.sized {
		limit, expected = int64(c.desc.ByteWidth), int64(c.desc.ByteWidth)
	}
	switch c.data {
	case "":
		return nil, nil
	case batch.Stream:
	default:
		file, err := os.Open(c.data)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			expected = min(info.Size(), limit)
		}
	}
	if expected == tooLong {
		return nil, errTooLong
	}
	data, err := readUpTo(from, limit, expected)
	switch {
	case errors.Is(err, alloc.ErrOutOfMemory):
		return nil, gpu.ErrOutOfMemory.Errorf("%w", err)
	case int64(len(data)) == tooLong:
		return nil, errTooLong
	case !c.sized:
		c.desc.ByteWidth = uint32(len(data))
	}
	return data, err
}

// readUpTo is io.ReadAll of at most limit bytes, which fails softly when there is no
// room for them. It copies nothing unless there are more than expected.
func readUpTo(r io.Reader, limit, expected int64) ([]byte, error) {
	const pieceSize = 1 << 20
	var pieces [][]byte
	var total int64
	for size, ended := expected+1, false; !ended; size = pieceSize {
		piece, err := alloc.Dirty(min(size, limit-total))
		if err != nil {
			return nil, err
		}
		n, err := io.ReadFull(r, piece)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, err
		}
		pieces, total = append(pieces, piece[:n]), total+int64(n)
		ended = err != nil || total == limit
	}
	if len(pieces) == 1 {
		return pieces[0], nil
	}
	if err := alloc.Check(total); err != nil {
		return nil, err
	}
	return bytes.Join(pieces, nil), nil
}
