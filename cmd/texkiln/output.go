package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/internal/produce"
	"github.com/texkiln/texkiln/texture"
)

// An output is where a command's file goes, and how.
type output struct {
	path  string
	force bool
	// extension names the type of file, and overrules the path's.
	extension string
	options   codec.WriteOptions
	// advice says how to replace a file that exists. Empty means --force.
	advice string
}

// flags declares -o and --force.
func (o *output) flags(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&o.force, "force", false, "replace an output that exists")
}

var writable = []string{"dds", "ktx2", "ktx", "astc", "png", "tga", "bmp", "jpg", "tif", "exr", "hdr", "pfm", "ppm"}

// typeFlag declares --type.
func (o *output) typeFlag(cmd *cobra.Command, usual string) {
	funcFlag(cmd, "type,t", "file `TYPE` where -o names none: "+option.OneOf(writable)+" (default "+usual+")", func(text string) error {
		if kind, known := codec.TypeOf(text); !known || !kind.Writable() {
			return fmt.Errorf("%q is not %s", text, option.OneOf(writable))
		}
		o.extension = "." + filepath.Ext("." + text)[1:]
		return nil
	}, writable...)
}

// settleType fixes the type of file. usual is the extension for a path that gives none, such as a stream's.
func (o *output) settleType(usual string) error {
	own := filepath.Ext(o.path)
	named, known := codec.TypeOf(own)
	if asked, _ := codec.TypeOf(o.extension); o.extension != "" && known && asked != named {
		return usagef("%s is named as %v, but --type says %v", o.path, named, asked)
	}
	if o.path == batch.Stream || isSpecial(o.path) && !known {
		own = usual
	}
	o.extension = cmp.Or(o.extension, own)
	if kind, known := codec.TypeOf(o.extension); !known || !kind.Writable() {
		return usagef("%s: an output's extension must be %s, and a folder's name must end in /", o.path, option.OneOf(writable))
	}
	return nil
}

// require is settleType for a command that cannot do without -o.
func (o *output) require(usual string) error {
	if o.path == "" {
		return usagef("name the output with -o, such as -o out%s", usual)
	}
	return o.settleType(usual)
}

// isSpecial reports whether a path is that of a device or a pipe.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return path == "/dev/stdout" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// prepare learns, before any work, whether the file can be written without harm to the inputs.
func (o output) prepare(con *console, inputs ...string) error {
	if err := con.reserve(o.path); err != nil {
		return err
	}
	for _, input := range inputs {
		if (batch.Job{Input: input, Output: o.path}).InPlace() {
			return inFile(input, batch.ErrInPlace)
		}
	}
	return o.vacant()
}

// reserve keeps results off standard output if a file is to go there.
func (c *console) reserve(path string) error {
	if path != batch.Stream && path != "/dev/stdout" {
		return nil
	}
	if isTerminal(c.out) {
		return usagef("standard output is a terminal; redirect it, or name a file with -o")
	}
	c.outTaken = true
	return nil
}

func (o output) vacant() error {
	if o.path == batch.Stream {
		return nil
	}
	_, err := atomicfile.Check(o.path, o.force)
	return o.explain(err)
}

// explain names the output in an error that names no input, and says what to do about it.
func (o output) explain(err error) error {
	if _, named := errors.AsType[*texkiln.FileError](err); named {
		return err
	}
	if _, refused := errors.AsType[*produce.Refusal](err); refused {
		err = fmt.Errorf("%w; --force replaces it", err)
	} else if errors.Is(err, fs.ErrExist) {
		err = errors.New("the file exists; " + cmp.Or(o.advice, "--force replaces it"))
	}
	return inFile(o.path, err)
}

// write makes the file, whole or not at all, and the folders above it.
func (o output) write(ctx context.Context, con *console, fill func(io.Writer) error) error {
	if o.path == batch.Stream {
		return inFile("standard output", fill(con.out))
	}
	if err := atomicfile.MakeFolders(o.path); err != nil {
		return inFile(o.path, err)
	}
	con.guarding.Wait()
	return o.explain(atomicfile.Write(ctx, o.path, o.force, fill))
}

func (o output) writeBytes(ctx context.Context, con *console, data []byte) error {
	return o.write(ctx, con, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// save writes a texture, and describes it as the file holds it.
func (o output) save(ctx context.Context, con *console, t *texture.Texture, threads int) (texture.Desc, error) {
	kind, _ := codec.TypeOf(o.extension)
	return o.options.Stored(kind, t.Desc), o.write(ctx, con, func(w io.Writer) error {
		return texkiln.Encode(ctx, w, kind, t, texkiln.SaveOptions{WriteOptions: o.options, Threads: threads})
	})
}
