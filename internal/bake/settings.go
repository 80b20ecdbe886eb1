// Package bake turns the inputs of one job into the bytes of its output. The commands
// convert, assemble and build all go through it, so the same options give the same file.
package bake

import (
	"encoding/hex"
	"errors"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/internal/target"
)

// Reconcile settles the options that bear on both the texels and the file.
func Reconcile(file *codec.WriteOptions, o *texkiln.Options) error {
	file.DDS.Unmarked = o.Alpha == texkiln.Premultiply
	if o.RXGB = file.DDS.RXGB; !o.RXGB {
		return nil
	}
	if file.DDS.Header == dds.DX10 {
		return errors.New("--rxgb needs a legacy header, so it cannot go with --header dx10")
	}
	// A swizzle may spell the move out. RXGB makes it after filtering, which must still see red as red.
	if o.Swizzle != "" && !strings.EqualFold(o.Swizzle[1:], "gbr") {
		return errors.New("--rxgb moves red to alpha, so it cannot go with --swizzle " + o.Swizzle)
	}
	o.Swizzle = ""
	return nil
}

// Settings are all that is asked of an output. Options.For names its kind of file.
type Settings struct {
	Options  texkiln.Options
	File     codec.WriteOptions
	Assembly Assembly
}

// Fingerprint stands for every setting that bears on an output's bytes.
func (s *Settings) Fingerprint() string {
	texels := s.Options.Recipe().Hash()
	sum := blake3.Sum256(append(texels[:], option.Of[codec.WriteOptions]().Text(&s.File)+s.Assembly.text()...))
	return hex.EncodeToString(sum[:12])
}

func (s *Settings) fileType() codec.Type {
	kind, _ := codec.TypeOf(s.Options.For)
	return kind
}

// Extension returns that of an output for which none is asked.
func Extension(opts texkiln.Options) string {
	if opts.Format.IsASTC() || opts.Format.IsETC() || opts.Format.IsBasis() { // few programs read these from a DDS
		return ".ktx2"
	}
	return "." + target.Of(opts.Target).File
}
