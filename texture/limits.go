package texture

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/texkiln/texkiln/internal/alloc"
)

// The kinds of refusal, for [errors.Is].
var (
	ErrInvalid     = errors.New("invalid data")
	ErrUnsupported = errors.New("unsupported")
	ErrTooLarge    = errors.New("too large")
	// ErrOutOfMemory is for what is within the limits, but finds no room on this system now.
	ErrOutOfMemory = alloc.ErrOutOfMemory
)

// A refusal is of one of those kinds, without saying so in its text.
type refusal struct {
	kind error
	text string
}

func (r *refusal) Error() string { return r.text }
func (r *refusal) Unwrap() error { return r.kind }

// Invalidf returns an [ErrInvalid] with a formatted text.
func Invalidf(format string, args ...any) error {
	return &refusal{ErrInvalid, fmt.Sprintf(format, args...)}
}

// Unsupportedf returns an [ErrUnsupported] with a formatted text.
func Unsupportedf(format string, args ...any) error {
	return &refusal{ErrUnsupported, fmt.Sprintf(format, args...)}
}

// The default limits.
const (
	DefaultMaxEdge  = 32768
	DefaultMaxBytes = 8 << 30
)

// Limits bound the textures that are read or made. Zero means the default.
type Limits struct {
	// MaxEdge is in texels.
	MaxEdge int `option:"limit-edge" help:"refuse an edge above so many 'TEXELS' (default 32768)"`
	// MaxBytes is of all levels and items, decoded.
	MaxBytes int64 `option:"limit-bytes" form:"bytes" help:"refuse a texture above a 'SIZE', decoded (default 8G)"`
}

// Check validates a description, and returns an [ErrTooLarge] that names the
// limit if it is past one.
func (l Limits) Check(d Desc) error {
	if err := d.Validate(); err != nil {
		return err
	}
	if edge := cmp.Or(l.MaxEdge, DefaultMaxEdge); max(d.Width, d.Height, d.Depth) > edge {
		return &refusal{ErrTooLarge, fmt.Sprintf("%s is past the limit of %d texels an edge", d.sizeText(), edge)}
	}
	if limit := min(cmp.Or(l.MaxBytes, DefaultMaxBytes), math.MaxInt-1); d.Bytes() > limit {
		return &refusal{ErrTooLarge, fmt.Sprintf("%v takes %d bytes, past the limit of %d", d, d.Bytes(), limit)}
	}
	return nil
}
