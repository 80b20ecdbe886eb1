package compress

import (
	"bytes"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/vk/compute"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// An encoding is all that decides which kernels run, and with what arguments.
type encoding struct {
	format, from pixel.Format
	how          texture.Encoding
}

type encoder struct {
	blockwalk.Recording
	program *compute.Program
}

// mostEncoders bounds those that are kept, since there is no end of weights. Their pipelines stay.
const mostEncoders = 64

func (c *Compressor) encoderFor(e encoding) (*encoder, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.encoders[e]; known != nil {
		return known, nil
	}
	record := bc.Record
	if e.format.IsASTC() {
		record = astc.Record
	}
	recording, err := record(e.format, e.from, e.how)
	if err != nil {
		return nil, err
	}
	program, err := c.machine.NewProgram(recording.Script)
	if err != nil {
		return nil, err
	}
	if len(c.encoders) == mostEncoders {
		c.encoders = map[encoding]*encoder{}
	}
	made := &encoder{recording, program}
	c.encoders[e] = made
	return made, nil
}

// A task is the work of one call.
type task struct {
	*encoder
	encoding
	texels        texture.Surface // in the format that the codec names
	columns, rows int             // of blocks
	blockBytes    int
	// The CPU makes these blocks too. That is cheap, and catches a driver that miscompiles a kernel outright.
	sample blockwalk.Stretch
}

const sampledBlocks = 16

func (c *Compressor) newTask(format pixel.Format, src texture.Surface, how texture.Encoding) (t *task, err error) {
	if !Takes(format) {
		return nil, texture.Unsupportedf("%v cannot be compressed on a GPU", format)
	}
	t = &task{encoding: encoding{format, src.Format.WithSRGB(false), how}, texels: src, blockBytes: format.Pitch(1)}
	t.texels.Format = blocks.Texels(format)
	if opaque := t.from == pixel.RGBX8 && t.texels.Format == pixel.RGBA8; !opaque && t.from != t.texels.Format {
		return nil, texture.Unsupportedf("the texels of %v must be %v, not %v", format, t.texels.Format, src.Format)
	}
	if err := src.Validate(); err != nil {
		return nil, err
	}
	t.columns, t.rows = format.Pitch(src.Width)/t.blockBytes, format.Rows(src.Height)
	n := min(sampledBlocks, t.columns)
	t.sample = blockwalk.Stretch{Column: (t.columns - n) / 2, Row: t.rows / 2, N: n}
	t.sample.Done = t.sample.Row*t.columns + t.sample.Column
	t.encoder, err = c.encoderFor(t.encoding)
	return t, err
}

func (t *task) job() compute.Job {
	return compute.Job{
		Items: t.columns * t.rows * t.texels.Depth, Sample: t.sample.Done, Sampled: t.sample.N,
		Fill: func(first, n int, input []byte) { t.Stage(input, t.texels, first, n) },
	}
}

// compare checks those of some blocks that are in the sample.
func (t *task) compare(first, n int, output []byte) error {
	from, to := max(first, t.sample.Done), min(first+n, t.sample.Done+t.sample.N)
	if from >= to {
		return nil
	}
	info := t.format.Info()
	x, y := from%t.columns*info.BlockWidth, t.sample.Row*info.BlockHeight
	src := t.texels.Box(x, y, 0, min((to-from)*info.BlockWidth, t.texels.Width-x), min(info.BlockHeight, t.texels.Height-y), 1)
	src.Format = t.from
	want := texture.NewSurface(t.format, src.Width, src.Height, 1)
	if err := blocks.CodecOf(t.format).Compress(want, src, t.how); err != nil {
		return err
	}
	if !bytes.HasPrefix(output[(from-first)*t.blockBytes:], want.Pix) {
		return gpu.ErrFail.Errorf("the device's %v blocks differ from the CPU's", t.format)
	}
	return nil
}
