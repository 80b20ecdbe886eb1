package assemble

import (
	"context"
	"crypto/subtle"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/texture"
)

// A Channel is the source of one channel of a packed texture.
type Channel struct {
	// Name is 'r', 'g', 'b' or 'a' of From, or '0' or '1' for a constant. Zero is
	// red, which a grey picture has too; with no From it is 0, or 1 for alpha.
	Name byte
	From *texture.Texture
}

// Pack makes one level whose red, green, blue and alpha come from textures of
// one shape. Values are copied as they are stored, so convert the result as
// [texkiln.Data]. The index of an [InputError] is the channel's.
func Pack(ctx context.Context, channels [4]Channel, opts Options) (*texture.Texture, error) {
	// Each source gives its own channels and zero in the others.
	var sources []*texture.Texture
	swizzles, constants := map[*texture.Texture][]byte{}, []byte("0000")
	for c, channel := range channels {
		from, name := channel.From, channel.Name
		switch {
		case name == '1' || name == 0 && from == nil && c == 3:
			constants[c] = '1'
			continue
		case name == '0' || name == 0 && from == nil:
			continue
		case name == 0:
			name = 'r'
		case strings.IndexByte("rgba", name) < 0:
			return nil, misfit(c, "%q is not a channel: use r, g, b, a, 0 or 1", name)
		}
		from, err := upright(ctx, from)
		if err != nil {
			return nil, &InputError{c, err}
		}
		if swizzles[from] == nil {
			sources, swizzles[from] = append(sources, from), []byte("0000")
		}
		if first := sources[0]; from.Shape != first.Shape || from.Depth != first.Depth || from.Items != first.Items {
			return nil, misfit(c, "it is %s, but the first input is %s", extent(from.Desc), extent(first.Desc))
		}
		swizzles[from][c] = name
	}
	if len(sources) == 0 {
		return nil, texture.Invalidf("no channel comes from a texture, so there is no size")
	}
	for c, constant := range constants {
		if constant == '1' {
			swizzles[sources[0]][c] = '1'
		}
	}

	var out *texture.Texture
	format := widest(sources...).WithSRGB(false)
	width, height, differ := opts.commonSize(sources, false)
	for _, from := range sources {
		to := texkiln.Options{Format: format, MipLevels: 1, Kind: texkiln.Data, Swizzle: string(swizzles[from])}
		if differ {
			to.Width, to.Height, to.Filter = width, height, opts.Filter
		}
		part, err := opts.convert(ctx, from, to)
		switch {
		case err != nil:
			return nil, err
		case out == nil:
			out = part
		default:
			subtle.XORBytes(out.Data, out.Data, part.Data) // the standard library's vector loop over bytes
		}
	}
	return out, nil
}
