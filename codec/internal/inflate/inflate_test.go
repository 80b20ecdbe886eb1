package inflate

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"testing"
)

// sample has noise with very uneven odds, which gets long codes, and matches of every short distance.
func sample(seed uint64, size int) []byte {
	rng := rand.New(rand.NewPCG(seed, 1))
	data := make([]byte, 0, size)
	for len(data) < size {
		if len(data) == 0 || rng.IntN(20) > 0 {
			data = append(data, byte(rng.ExpFloat64()*12))
			continue
		}
		distance := 1 + rng.IntN(min(len(data), 1<<rng.IntN(16)))
		for range rng.IntN(1 << rng.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

func deflate(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, level)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
}

func run(z *Inflater, src []byte, size int) ([]byte, error) {
	dst := make([]byte, size, size+Slack)
	n, err := z.Zlib(dst, append(make([]byte, 0, len(src)+Slack), src...))
	return dst[:n], err
}

func TestInflatesWhatGoDeflates(t *testing.T) {
	var z Inflater
	for _, size := range []int{0, 1, 5, 40, 1000, 300_000} {
		for _, level := range []int{zlib.HuffmanOnly, zlib.NoCompression, 1, 6} {
			want := sample(uint64(level+2), size)
			src := deflate(want, level)
			if got, err := run(&z, src, size); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%d bytes at level %d differ (error %v)", size, level, err)
			}
			if _, err := run(&z, src, max(size-1, 0)); err == nil && size > 0 {
				t.Errorf("%d bytes at level %d fit into one less", size, level)
			}
			for n := len(src) - 1; n >= 0; n -= 1 + (len(src)-n)/2 {
				if _, err := run(&z, src[:n], size); err == nil {
					t.Errorf("%d of %d bytes are accepted", n, len(src))
				}
			}
		}
	}
}

func FuzzZlib(f *testing.F) {
	for _, size := range []int{20, 2000} {
		f.Add(deflate(sample(1, size), 6))
		f.Add(deflate(sample(1, size), zlib.NoCompression))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		const most = 1 << 16
		got, err := run(new(Inflater), src, most)
		r, theirErr := zlib.NewReader(bytes.NewReader(src))
		if theirErr != nil {
			return
		}
		// Go also refuses codes that are incomplete, so only what it accepts is compared.
		want, theirErr := io.ReadAll(io.LimitReader(r, most))
		if hasDictionary := src[1]&0x20 != 0; theirErr == nil && len(want) < most && !hasDictionary && (err != nil || !bytes.Equal(got, want)) {
			t.Fatalf("got %d bytes and the error %v, but Go inflates %d", len(got), err, len(want))
		}
	})
}
