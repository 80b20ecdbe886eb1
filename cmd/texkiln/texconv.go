package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/texconv"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

func texconvCommand(con *console) *cobra.Command {
	return &cobra.Command{
		Use:   "texconv [OPTIONS] [--] FILE...",
		Short: "Run a command line written for Microsoft's texconv",
		Long: `Run a command line written for Microsoft's texconv, with its defaults, file names, headers, sRGB
rules and exit codes. A copy of this program, or a link to it, named texconv does the same.

  Files    -r[:keep] -flist F -o DIR -px S -sx S -l -y -ft TYPE
  Size     -w N -h N -pow2 -fl LEVEL -m N -if FILTER -wrap -mirror -hflip -vflip -nowic
  Format   -f FORMAT -bc u|d|q|x -dx9 -dx10 -tga20 -wicq Q --swizzle MASK
  Colour   -srgb -srgbi -srgbo --ignore-srgb --rotate-color HOW -nits N --tonemap --x2-bias
  Alpha    -sepalpha -pmalpha -alpha -at T -c RRGGBB --keep-coverage T --tga-zero-alpha
  Normals  -nmap FLAGS -nmapamp A --invert-y --reconstruct-z
  Reading  -tu -tf -dword -xlum --bad-tails --permissive --ignore-mips --fix-bc-4x4
  Other    -nologo --timing --single-proc -gpu N -aw W -nogpu

Any other option of texconv is refused, with the reason.`,
		Example: `  texkiln texconv -f BC7_UNORM -y -o out rock.png
  texkiln texconv -r:keep -ft png -o unpacked 'textures/*.dds'`,
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := texconv.Parse(args)
			switch {
			case err == nil && c.Help:
				return cmd.Help()
			case err == nil && c.Version:
				printVersion(con)
			case err == nil:
				err = runTexconv(cmd.Context(), con, c)
			}
			// Like texconv, we print everything on standard output, and fail only with 1.
			if err != nil && !errors.Is(err, errReported) {
				con.resultf("ERROR: %v", err)
				return errReported
			}
			return err
		},
	}
}

func runTexconv(ctx context.Context, con *console, c *texconv.Command) (failure error) {
	start := time.Now()
	closeDevice, err := useDevice(&c.Base, c.Processor)
	if err != nil {
		return err
	}
	defer closeDevice()
	jobs, err := c.Jobs(ctx)
	if err != nil {
		return err
	}
	if !c.NoLogo {
		con.resultf("texkiln %s, taking the options of texconv", versionName())
	}
	var printing sync.Mutex
	work.Jobs(ctx, c.Base.Threads, len(jobs), func(ctx context.Context, i int) {
		lines, err := texconvFile(ctx, con, c, jobs[i])
		printing.Lock()
		defer printing.Unlock()
		if err != nil {
			lines[len(lines)-1] += fmt.Sprintf(" FAILED (%v)", err)
			failure = errReported
		}
		for _, line := range lines {
			con.resultf("%s", line)
		}
	})
	if c.Timing {
		con.resultf("Processing time: %f seconds", time.Since(start).Seconds())
	}
	return cmp.Or(ctx.Err(), failure)
}

// texconvFile converts one file, and returns what to print up to its end or its failure.
func texconvFile(ctx context.Context, con *console, c *texconv.Command, job batch.Job) ([]string, error) {
	lines := []string{"reading " + job.Input}
	out := output{path: job.Output, force: c.Overwrite, extension: c.Type, advice: "-y replaces it"}
	if err := cmp.Or(inInput(job.Input, job.Err), out.vacant()); err != nil {
		return lines, err
	}
	var result texconv.Result
	err := con.load(ctx, job, c.Base, func(r *codec.Reader) (err error) {
		result, err = c.Convert(ctx, r)
		return err
	})
	if err != nil {
		return lines, err
	}
	lines[0] += fmt.Sprintf(" (%s) as (%s)", texconvShape(result.Source), texconvShape(result.Texture.Desc))
	for _, warning := range result.Warnings {
		lines = append(lines, "WARNING: "+warning)
	}
	out.options = result.Write
	_, err = out.save(ctx, con, result.Texture, c.Base.Threads)
	return append(lines, "writing "+job.Output), err
}

// texconvShape describes a texture as texconv does: "256x256,9 BC7_UNORM 2D".
func texconvShape(d texture.Desc) string {
	size, shape := fmt.Sprintf("%dx%d", d.Width, d.Height), strings.Replace(d.Shape.String(), "cube", "Cube", 1)
	if d.Shape == texture.Volume {
		size += fmt.Sprintf("x%d", d.Depth)
	}
	if d.Levels > 1 {
		size += fmt.Sprintf(",%d", d.Levels)
	}
	if d.Items > d.Shape.Faces() {
		shape += "Array"
	}
	return size + " " + cmp.Or(d.Format.Info().DXGIName, d.Format.String()) + " " + shape
}
