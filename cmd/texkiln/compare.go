package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A comparer holds the flags of "texkiln compare".
type comparer struct {
	con           *console
	options       inspect.CompareOptions
	limits        texture.Limits
	output        output
	gain, minPSNR float64
	json          bool
}

type scoreRecord struct {
	PSNR     *float64 `json:"psnr"` // null if nothing differs, since JSON has no infinity
	SSIM     float64  `json:"ssim"`
	MaxError float64  `json:"max_error"`
}

type compareRecord struct {
	Identical bool `json:"identical"`
	scoreRecord
	Peak     float64                `json:"peak"`
	Channels map[string]scoreRecord `json:"channels"`
	sizeRecord
}

// A sizeRecord is about the second file. It is zero for a pipe, which cannot be read again.
type sizeRecord struct {
	Bytes           int64 `json:"bytes,omitempty"`
	CompressedBytes int64 `json:"compressed_bytes,omitempty"`
	// BitsPerTexel is of the compressed size, over the texels of all levels.
	BitsPerTexel float64 `json:"bits_per_texel,omitempty"`
}

func compareCommand(con *console) *cobra.Command {
	c := comparer{con: con}
	cmd := &cobra.Command{
		Use:   "compare REFERENCE OTHER",
		Short: "Measure PSNR and SSIM between two textures, and the second's compressed size",
		Example: `  texkiln compare rock.png rock.dds
  texkiln compare rock.png rock.dds -o difference.png --gain 8
  texkiln compare rock.png rock.dds --min-psnr 40 --json`,
		Args: takes(2, 2, "two files"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	f := cmd.Flags()
	c.output.flags(cmd, "`FILE` for a picture of the difference; that in alpha shows as grey")
	f.Float64Var(&c.gain, "gain", 4, "multiply the picture of the difference by a `FACTOR`")
	parsedFlag(cmd, &c.options.Level, "level", "mip `LEVEL` of both (default 0)", natural)
	f.Float64Var(&c.minPSNR, "min-psnr", 0, "fail if the PSNR over all channels is below so many `DB`")
	resourceFlags(cmd, &c.options.Threads, &c.limits)
	f.BoolVar(&c.json, "json", false, "print the result as a JSON object")
	return cmd
}

func (c *comparer) run(ctx context.Context, paths []string) error {
	if !(c.gain > 0) {
		return usagef("--gain must be above 0")
	}
	if c.output.path != "" {
		if err := cmp.Or(c.output.settleType(".png"), c.output.prepare(c.con, paths...)); err != nil {
			return err
		}
		c.options.DifferenceGain = c.gain
	}
	var textures [2]*texture.Texture
	var errs [2]error
	work.Jobs(ctx, c.options.Threads, 2, func(ctx context.Context, i int) {
		textures[i], errs[i] = c.con.read(ctx, paths[i], texture.ReadOptions{Limits: c.limits, Threads: c.options.Threads})
	})
	if err := cmp.Or(ctx.Err(), errs[0], errs[1]); err != nil {
		return err
	}
	result, err := inspect.Compare(ctx, textures[0], textures[1], c.options)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", paths[0], paths[1], err)
	}
	if result.Difference != nil {
		if _, err := c.output.save(ctx, c.con, result.Difference, c.options.Threads); err != nil {
			return err
		}
	}
	size, err := c.sizeOf(ctx, paths[1], textures[1].Desc)
	if err != nil {
		return inInput(paths[1], err)
	}
	c.print(result, size)
	if c.minPSNR != 0 && result.All.PSNR < c.minPSNR {
		return fmt.Errorf("%s: a PSNR of %.2f dB is below %g", paths[1], result.All.PSNR, c.minPSNR)
	}
	return nil
}

func (c *comparer) sizeOf(ctx context.Context, path string, d texture.Desc) (sizeRecord, error) {
	stamp, _ := filestamp.Of(path)
	if path == batch.Stream || !stamp.IsFile() {
		return sizeRecord{}, nil
	}
	compressed, err := inspect.CompressedSize(ctx, path, c.options.Threads)
	d.Format = pixel.R8 // a byte a texel
	return sizeRecord{stamp.Size, compressed, 8 * float64(compressed) / float64(d.Bytes())}, err
}

func (c *comparer) print(result inspect.Comparison, size sizeRecord) {
	scores := result.Channels
	for _, s := range [...]inspect.Score{result.Color, result.All} {
		if len(s.Channels) > len(scores[len(scores)-1].Channels) {
			scores = append(scores, s)
		}
	}
	if c.json {
		record := compareRecord{result.All.MaxError == 0, recordOf(result.All), result.Peak, map[string]scoreRecord{}, size}
		for _, s := range scores {
			record.Channels[strings.ToLower(s.Channels)] = recordOf(s)
		}
		printJSON(c.con, record)
		return
	}
	c.con.resultf("%-5s %9s %8s %14s", "", "PSNR, dB", "SSIM", "worst, of 255")
	for _, s := range scores {
		psnr := fmt.Sprintf("%.2f", s.PSNR)
		if s.MaxError == 0 {
			psnr = "identical"
		}
		c.con.resultf("%-5s %9s %8.4f %14.4g", s.Channels, psnr, s.SSIM, 255*s.MaxError/result.Peak)
	}
	if result.Peak > 1 {
		c.con.resultf("PSNR is against a peak of %g, the reference's greatest value", result.Peak)
	}
	if size.Bytes > 0 {
		c.con.resultf("%d bytes; compressed with Zstandard, %d, or %.2f bits a texel", size.Bytes, size.CompressedBytes, size.BitsPerTexel)
	}
}

func recordOf(s inspect.Score) scoreRecord {
	record := scoreRecord{SSIM: s.SSIM, MaxError: s.MaxError}
	if !math.IsInf(s.PSNR, 1) {
		record.PSNR = &s.PSNR
	}
	return record
}
