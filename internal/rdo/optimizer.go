package rdo

import (
	"math"
	"sync"

	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A job is one part of every block of a surface.
type job struct {
	part
	encoded, texels, decoded texture.Surface
	twins                    Twins
	quality                  recipe.Quality
	// scale multiplies the modes' prices.
	scale float32
}

// An optimizer goes through the blocks in the order of their bytes.
type optimizer struct {
	job
	across, texelBytes, blockBytes int

	opaqueRamps, translucentRamps chooser
	wanted, got                   batch
	// last is the texels of the latest block that was no twin, and lastBytes its part.
	last      tile
	lastBytes []byte
}

var optimizers = sync.Pool{New: func() any { return new(optimizer) }}

func (o *optimizer) run(j job) {
	o.job, o.across = j, (j.encoded.Width+3)/4
	o.texelBytes, o.blockBytes = j.texels.Format.Pitch(1), j.encoded.Format.Pitch(1)
	defer func() { o.job, o.lastBytes = job{}, nil }() // the pool must not keep the surfaces alive
	o.opaqueRamps.reset(j.opaque, o.across, j.quality)
	o.translucentRamps.reset(j.translucent, o.across, j.quality)
	places := make([]int, 0, columns)
	for place, distance := range j.twins {
		if distance != 0 {
			continue
		}
		if places = append(places, place); len(places) == columns {
			o.runBatch(places)
			places = places[:0]
		}
	}
	o.runBatch(places)
	for row := 0; j.finish != nil && row < j.encoded.Format.Rows(j.encoded.Height); row++ {
		j.finish(j.encoded.Row(row, 0), j.quality)
	}
}

func (o *optimizer) runBatch(places []int) {
	for i, place := range places {
		o.load(&o.wanted[i], &o.texels, place)
		o.load(&o.got[i], &o.decoded, place)
	}
	o.opaqueRamps.surveyed, o.translucentRamps.surveyed = false, false
	for i, place := range places {
		c, dst := &o.opaqueRamps, o.bytes(place)
		if o.wanted[i].translucent(&o.part) {
			c = &o.translucentRamps
		}
		// One part may repeat while another does not, as opaque alpha does.
		if o.lastBytes != nil && o.wanted[i] == o.last {
			copy(dst, o.lastBytes)
		} else if c.mode != nil && !o.wanted[i].flat() {
			o.survey(c, len(places))
			c.choose(dst, i, place)
		}
		o.last, o.lastBytes = o.wanted[i], dst
	}
}

func (o *optimizer) load(t *tile, s *texture.Surface, place int) {
	t.load(s, &o.part, o.texelBytes, 4*(place%o.across), 4*(place/o.across))
}

// bytes returns the part of the block at a place.
func (o *optimizer) bytes(place int) []byte {
	return o.encoded.Pix[place/o.across*o.encoded.Pitch+place%o.across*o.blockBytes+o.at:][:o.size]
}

// survey fills a chooser's records of the batch, unless that is done.
func (o *optimizer) survey(c *chooser, n int) {
	if c.surveyed {
		return
	}
	pin := float32(1) // multiplies the error of an alpha of 0 or 255
	if o.alpha == ownAlpha {
		pin = forbidden
	}
	// Smooth blocks give way far more slowly. Unlike other powers, roots are the same on every processor.
	smoothScale := float32(math.Sqrt(math.Sqrt(float64(o.scale))))
	survey(c.shape, c.blocks[:], o.wanted.words(), o.got.words(), pin, c.price*o.scale, c.smoothPrice*smoothScale, n)
	c.surveyed = true
}
