package inspect

import (
	"math"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/texture"
)

// The planes that sumBlocks writes.
const (
	sumA = iota
	sumB
	sumSquares
	sumErrors
	worstError
	brightest
	planes
)

// A tally holds totals for each channel.
type tally struct {
	planes          [planes][4]float64
	similarity      [4]float64
	texels, windows float64
	band            pipeline.Band // of a strip's tally
}

func (t *tally) add(other *tally) {
	t.texels, t.windows = t.texels+other.texels, t.windows+other.windows
	for c := range 4 {
		t.similarity[c] += other.similarity[c]
		for p := sumA; p <= sumErrors; p++ {
			t.planes[p][c] += other.planes[p][c]
		}
		t.planes[worstError][c] = max(t.planes[worstError][c], other.planes[worstError][c])
		t.planes[brightest][c] = max(t.planes[brightest][c], other.planes[brightest][c])
	}
}

func (t *tally) score(channels string, peak float64) Score {
	s := Score{Channels: channels}
	var errors float64
	for c, name := range "RGBA" {
		for _, wanted := range channels {
			if name == wanted {
				errors, s.SSIM, s.MaxError = errors+t.planes[sumErrors][c], s.SSIM+t.similarity[c], max(s.MaxError, t.planes[worstError][c])
			}
		}
	}
	n := float64(len(channels))
	s.PSNR, s.SSIM = 10*math.Log10(peak*peak*n*t.texels/errors), s.SSIM/(n*t.windows)
	return s
}

const (
	// stripTexels keeps strips of floats in the cache.
	stripTexels = 8 << 10
	// tinyRows are taken as one window, in a picture that is too thin to hold any.
	tinyRows = 128
)

type measure struct {
	passes        [2]pipeline.Pass
	gains         [3]float32
	width, height int
	tiny          bool

	total  tally
	window tally // the rows of a tiny picture that are not yet in the total
}

// pitch returns the floats in one plane of sums: one for each channel of each block in a row.
func (m *measure) pitch() int { return 4 * ((m.width + 3) / 4) }

// sum fills a strip with the sums of the blocks of two pictures, and draws their differences if asked.
func (m *measure) sum(sums, diff texture.Surface, w pipeline.Window) {
	pitch := m.pitch()
	memory := alloc.BorrowScratch(2 * 4 * 16 * pitch)
	defer alloc.Return(memory)
	room := alloc.Floats(*memory)
	for y := w.Y; y < w.Y+w.Height; y += 4 {
		n := min(4, m.height-y)
		a, b := wholeBlocks(w.Rows(0, y, n), room[:16*pitch]), wholeBlocks(w.Rows(1, y, n), room[16*pitch:32*pitch])
		sumBlocks(alloc.Floats(sums.Row(y-w.Y, 0)), pitch, a, 4*pitch, b, 4*pitch, pitch/4)
		for row := 0; diff.Pix != nil && row < n; row++ {
			difference(diff.Row(y+row, 0), a[4*pitch*row:], b[4*pitch*row:], m.gains[0], m.gains[1], m.gains[2], m.width)
		}
	}
}

// tally adds up a strip of sums, and the windows that start in it.
func (m *measure) tally(t *tally, w pipeline.Window) {
	pitch, windows := m.pitch(), m.width/4-1
	memory := alloc.BorrowScratch(4 * pitch)
	defer alloc.Return(memory)
	scores := alloc.Floats(*memory)
	for y := w.Y; y < w.Y+w.Height; y += 4 {
		sums := alloc.Floats(w.Row(0, y))
		if !m.tiny && y+8 <= m.height {
			below := alloc.Floats(w.Row(0, y+4))
			similarity(scores, sums, pitch, sums[4:], pitch, below, pitch, below[4:], pitch, 1.0/64, 4*windows)
			t.windows += float64(windows)
			addChannels(&t.similarity, scores[:4*windows])
		}
		t.texels += float64(min(4, m.height-y) * m.width)
		addChannels(&t.planes[sumErrors], sums[sumErrors*pitch:][:pitch])
		maxChannels(&t.planes[worstError], sums[worstError*pitch:][:pitch])
		maxChannels(&t.planes[brightest], sums[brightest*pitch:][:pitch])
		for p := sumA; m.tiny && p < sumErrors; p++ {
			addChannels(&t.planes[p], sums[p*pitch:][:pitch])
		}
	}
	t.band = w.Band
}

// add puts the tally of the next strip into the total.
func (m *measure) add(t *tally) {
	if !m.tiny {
		m.total.add(t)
		return
	}
	m.window.add(t)
	if t.band.Y+t.band.Height == m.height || m.window.texels >= float64(tinyRows*m.width) {
		m.window.asOneWindow()
		m.total.add(&m.window)
		m.window = tally{}
	}
}

// wholeBlocks returns up to four rows of floats as whole 4x4 blocks. If they are not,
// it copies them to room and pads them with zeros, which add nothing to any sum.
func wholeBlocks(s texture.Surface, room []float32) []float32 {
	if s.Height == 4 && s.Width%4 == 0 {
		return alloc.Floats(s.Pix)
	}
	clear(room)
	for y := range s.Height {
		copy(room[y*len(room)/4:], alloc.Floats(s.Row(y, 0)))
	}
	return room
}

// asOneWindow gives an SSIM to a band that is too thin to hold a window.
func (t *tally) asOneWindow() {
	var whole, none [planes * 4]float32
	for i := range whole {
		whole[i] = float32(t.planes[i/4][i%4])
	}
	var scores [4]float32
	similarity(scores[:], whole[:], 4, none[:], 4, none[:], 4, none[:], 4, float32(1/t.texels), 4)
	t.windows++
	addChannels(&t.similarity, scores[:])
}

func addChannels(total *[4]float64, values []float32) {
	r, g, b, a := total[0], total[1], total[2], total[3]
	for v := values; len(v) >= 4; v = v[4:] {
		r, g, b, a = r+float64(v[0]), g+float64(v[1]), b+float64(v[2]), a+float64(v[3])
	}
	*total = [4]float64{r, g, b, a}
}

func maxChannels(most *[4]float64, values []float32) {
	for i, v := range values {
		if float64(v) > most[i&3] {
			most[i&3] = float64(v)
		}
	}
}
