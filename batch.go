package texkiln

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/upload"
	"github.com/texkiln/texkiln/internal/work"
)

// A TextureFile is one file for [LoadTextures].
type TextureFile struct {
	Path string
	// FS, if not nil, is the file system that has the path.
	FS fs.FS
	// Options, if not nil, are as for [LoadTexture]. Files may share them, and then their
	// callbacks are called by several goroutines at once. Do not change them until the batch has ended.
	Options *Options
}

// BatchOptions bound what [LoadTextures] takes. The zero value is the default.
type BatchOptions struct {
	// Threads are shared by all of the files. Zero leaves one core for the caller's frames.
	Threads int
	// Memory is the bytes that conversions under way may hold together, beside the device's
	// staging memory. One at a time may go past it. Zero means 512 MiB.
	Memory int64
}

// A Loaded is the end of one file of a [Batch]. It has a texture, which is the caller's to release, or an error.
type Loaded struct {
	Index   int // in the list of files
	Texture gpu.Texture
	Err     error
}

// BatchProgress says how far a [Batch] is.
type BatchProgress struct {
	Files int
	// Ended counts the files that have loaded, failed or been cancelled, and Taken those that the caller has been given.
	Ended, Taken int
	// Share is from 0 to 1. Every file counts alike, and one under way in part.
	Share float64
}

// A Batch is files on their way to a device. Its methods may be called from any goroutine.
type Batch struct {
	files        []TextureFile
	cancel       context.CancelFunc
	results      chan Loaded // with room for all, and closed after the last
	ended, taken atomic.Int64
	steps        atomic.Int64 // of stepsPerFile for each
}

const stepsPerFile = 1 << 16

// LoadTextures starts loading files as [LoadTexture] does, in order and several at once, and returns at once.
// Each file ends exactly once. A texture is given out only when the GPU has it, so no frame waits for it.
//
// The device is used from other goroutines until the batch has ended, so one that the program draws
// with meanwhile must have been adopted with its lock. Call [Batch.Close] before closing the device.
func LoadTextures(ctx context.Context, device gpu.Device, files []TextureFile, opts BatchOptions) *Batch {
	b := &Batch{files: slices.Clone(files), results: make(chan Loaded, len(files))}
	ctx, b.cancel = context.WithCancel(ctx)
	filled := make(chan filledFile, len(files))
	go b.fillAll(ctx, device, opts, filled)
	go b.finishAll(ctx, filled)
	return b
}

type filledFile struct {
	index int
	steps int64 // that have been counted
	upload.Filled
}

func (b *Batch) fillAll(ctx context.Context, device gpu.Device, opts BatchOptions, filled chan<- filledFile) {
	defer close(filled)
	var refusal error
	switch {
	case device == nil:
		refusal = errNoDevice()
	case opts.Threads < 0 || opts.Memory < 0:
		refusal = gpu.ErrInvalidCall.Errorf("%w: the threads or the memory of a batch are negative", ErrOptions)
	}
	begun := make([]bool, len(b.files))
	if refusal == nil {
		threads := cmp.Or(opts.Threads, max(runtime.GOMAXPROCS(0)-1, 1))
		work.JobsWithin(ctx, threads, len(b.files), cmp.Or(opts.Memory, 512<<20), func(ctx context.Context, i int) {
			begun[i] = true
			if f, err := b.fill(ctx, device, i); err != nil {
				b.end(f, nil, err)
			} else {
				filled <- f
			}
		})
	}
	for i, file := range b.files {
		if !begun[i] {
			b.end(filledFile{index: i}, nil, fileError(file.Path, cmp.Or(refusal, ctx.Err())))
		}
	}
}

func (b *Batch) fill(ctx context.Context, device gpu.Device, i int) (filledFile, error) {
	file, f := b.files[i], filledFile{index: i}
	var opts Options
	if file.Options != nil {
		opts = *file.Options
	}
	tell := opts.Progress
	opts.Progress = func(share float64) {
		// The last step is left for the texture's arrival.
		if steps := int64(share * (stepsPerFile - 1)); steps > f.steps {
			b.steps.Add(steps - f.steps)
			f.steps = steps
		}
		if tell != nil {
			tell(share)
		}
	}
	err := opts.withFile(ctx, file.FS, file.Path, func(r *codec.Reader) (err error) {
		f.Filled, err = fill(ctx, device, r, &opts)
		return err
	})
	return f, err
}

// finishAll waits for the GPU, so that the threads which read need not.
func (b *Batch) finishAll(ctx context.Context, filled <-chan filledFile) {
	defer close(b.results)
	defer b.cancel()
	for f := range filled {
		var t gpu.Texture
		err := ctx.Err()
		if err == nil {
			err = f.Wait()
		}
		if err == nil {
			t, err = f.Finish()
		}
		f.Cancel()
		b.end(f, t, fileError(b.files[f.index].Path, err))
	}
}

func (b *Batch) end(f filledFile, t gpu.Texture, err error) {
	b.steps.Add(stepsPerFile - f.steps)
	b.ended.Add(1)
	b.results <- Loaded{f.index, t, err}
}

// Poll yields the files that have ended and not yet been taken. It never waits.
func (b *Batch) Poll() iter.Seq[Loaded] {
	return func(yield func(Loaded) bool) {
		// Those that end meanwhile are left, so that a frame's work is bounded.
		for range len(b.results) {
			select {
			case l, open := <-b.results:
				if !open || !b.give(l, yield) {
					return
				}
			default:
				return
			}
		}
	}
}

// All yields each file that has not yet been taken, as it ends.
func (b *Batch) All() iter.Seq[Loaded] {
	return func(yield func(Loaded) bool) {
		for l := range b.results {
			if !b.give(l, yield) {
				return
			}
		}
	}
}

func (b *Batch) give(l Loaded, yield func(Loaded) bool) bool {
	b.taken.Add(1)
	return yield(l)
}

// Progress never waits.
func (b *Batch) Progress() BatchProgress {
	p := BatchProgress{Files: len(b.files), Taken: int(b.taken.Load()), Ended: int(b.ended.Load()), Share: 1}
	if p.Files > 0 {
		p.Share = float64(b.steps.Load()) / stepsPerFile / float64(p.Files)
	}
	return p
}

// Done reports whether every file has been taken.
func (b *Batch) Done() bool { return b.taken.Load() == int64(len(b.files)) }

// Cancel makes the files that have not ended do so soon, with [context.Canceled]. It never waits.
func (b *Batch) Cancel() { b.cancel() }

// Close cancels, waits until the device is no longer being used, and releases the textures that were not taken.
func (b *Batch) Close() {
	b.cancel()
	for l := range b.All() {
		if l.Texture != nil {
			l.Texture.Release()
		}
	}
}
