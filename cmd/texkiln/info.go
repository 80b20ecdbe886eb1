package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/texture"
)

type infoRecord struct {
	File string `json:"file"`
	Type string `json:"type,omitempty"`
	*shape
	DXGIFormat    string   `json:"dxgi_format,omitempty"`
	D3DFormat     string   `json:"d3d_format,omitempty"`
	Bytes         int64    `json:"bytes,omitempty"`
	SRGB          bool     `json:"srgb,omitempty"`
	Premultiplied bool     `json:"premultiplied,omitempty"`
	Orientation   int      `json:"orientation,omitempty"`
	Quirks        []string `json:"quirks,omitempty"`
	Unsupported   bool     `json:"unsupported,omitempty"`
	Error         string   `json:"error,omitempty"`

	summary string
}

func infoCommand(con *console) *cobra.Command {
	var asJSON, headerOnly bool
	var opts texture.ReadOptions
	cmd := &cobra.Command{
		Use:   "info FILE...",
		Short: "Describe files, and check that they can be read to the end",
		Example: `  texkiln info rock.dds
  texkiln info build --json`,
		Args: takes(1, 0, "files, folders or patterns"),
		RunE: func(cmd *cobra.Command, args []string) (failure error) {
			ctx := cmd.Context()
			for _, job := range pictureFinder().Find(ctx, args) {
				record, err := infoRecord{File: job.Input}, job.Err
				if err == nil {
					err = record.fill(ctx, con, opts, headerOnly)
				}
				if ctx.Err() != nil {
					return ctx.Err()
				}
				if err = inInput(job.Input, err); err != nil {
					record.Error, failure = err.Error(), errReported
					con.fail(err)
				}
				if asJSON {
					printJSON(con, record)
				} else if err == nil {
					record.print(con)
				}
			}
			return failure
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each file, one to a line")
	cmd.Flags().BoolVar(&headerOnly, "header-only", false, "do not read the pixels, and so miss damage among them")
	cmd.Flags().StringVar(&opts.Layer, "layer", "", "`NAME` of the layer, part or channel of an OpenEXR file to describe")
	resourceFlags(cmd, &opts.Threads, &opts.Limits)
	return cmd
}

func (i *infoRecord) fill(ctx context.Context, con *console, opts texture.ReadOptions, headerOnly bool) error {
	r, err := con.files().Reader(ctx, i.File, opts)
	if lacking, ok := errors.AsType[*texture.FormatError](err); ok && headerOnly {
		i.Type, i.shape, i.Unsupported, i.summary = lacking.File, shapeOf(lacking.Desc), true, lacking.Summary()
		i.Format = lacking.Format
		return nil
	}
	if err != nil {
		return err
	}
	defer r.Close()
	if !headerOnly {
		if err := readThrough(ctx, r); err != nil {
			return err
		}
	}
	desc := r.Describe()
	if r.Orientation() > 1 {
		i.Orientation = r.Orientation()
	}
	if i.Orientation > 4 {
		desc.Width, desc.Height = desc.Height, desc.Width
	}
	format := desc.Format.Info()
	i.Type, i.shape, i.Bytes = r.Type().String(), shapeOf(desc), desc.Bytes()
	i.summary = desc.String()
	i.DXGIFormat, i.D3DFormat = format.DXGIName, format.D3DName
	i.SRGB, i.Premultiplied, i.Quirks = r.SRGB(), desc.IsPremultiplied(), r.Quirks()
	return nil
}

// readThrough decodes every row and keeps none.
func readThrough(ctx context.Context, r *codec.Reader) error {
	desc := r.Describe()
	top := desc.Layout(0)
	strip := make([]byte, min(max(256<<10, top.Pitch), top.SlicePitch*top.Depth))
	for item := range desc.Items {
		for level := range desc.Levels {
			s := desc.Layout(level)
			rows, step := s.Format.Rows(s.Height)*s.Depth, len(strip)/s.Pitch
			for row := 0; row < rows && ctx.Err() == nil; row += step {
				if err := r.ReadRows(ctx, item, level, row, strip[:min(step, rows-row)*s.Pitch]); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

func (i *infoRecord) print(con *console) {
	con.resultf("%s: %s, %s", i.File, i.Type, i.summary)
	var names []string
	if i.DXGIFormat != "" {
		names = append(names, "DXGI_FORMAT_"+i.DXGIFormat)
	}
	if i.D3DFormat != "" {
		names = append(names, "D3DFMT_"+i.D3DFormat)
	}
	for _, line := range [...]struct {
		shown      bool
		name, text string
	}{
		{len(names) > 0, "format", strings.Join(names, ", ")},
		{i.Unsupported, "format", "not supported, so the texels cannot be read"},
		{!i.Unsupported, "memory", byteSize(i.Bytes)},
		{i.SRGB, "colour", "tagged as sRGB"},
		{i.Premultiplied, "alpha", "premultiplied"},
		{i.Orientation > 1, "turned", fmt.Sprintf("Exif orientation %d; the size above is upright", i.Orientation)},
	} {
		if line.shown {
			con.resultf("  %-8s %s", line.name, line.text)
		}
	}
	for _, quirk := range i.Quirks {
		con.resultf("  %-8s %s", "forgiven", quirk)
	}
}

func byteSize(n int64) string {
	for i, unit := range [...]string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); n >= size {
			return fmt.Sprintf("%.1f %s", float64(n)/float64(size), unit)
		}
	}
	return count(int(n), "byte")
}
