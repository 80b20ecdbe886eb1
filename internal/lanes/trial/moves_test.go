package trial

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

// A move loads a lane's bytes in one way and stores them in another.
type move struct {
	name               string
	dstBytes, srcBytes int
	trace              func(k *lanes.Kernel, dst, src lanes.Ptr)
	want               func(dst, src []byte)
}

func (m move) kernel(k *lanes.Kernel) {
	dst, src, _ := streams(k, m.dstBytes, m.srcBytes)
	m.trace(k, dst, src)
}

var moves = func() (all []move) {
	resize := func(dst, src []byte) { copy(dst, src) }
	for _, size := range [][2]int{{4, 1}, {4, 2}, {4, 3}, {1, 4}, {2, 4}, {3, 4}, {2, 2}} {
		all = append(all, move{fmt.Sprint("bytes", size), size[0], size[1], func(_ *lanes.Kernel, dst, src lanes.Ptr) {
			dst.StoreBytes(size[0], src.LoadBytes(size[1]))
		}, resize})
	}
	// A gather and a store of another shape check each side of an interleave alone.
	for _, n := range []int{2, 3, 4, 8, 12, 16} {
		all = append(all, move{fmt.Sprint("gather and interleave ", n), 4 * n, 4 * n, func(k *lanes.Kernel, dst, src lanes.Ptr) {
			xs := make([]i32, n)
			for j := range xs {
				xs[j] = src.Plus(4 * j).Gather(k.LaneIndex().Mul(k.Int(n)))
			}
			dst.StoreInterleaved(xs...)
		}, resize}, move{fmt.Sprint("reverse ", n), 4 * n, 4 * n, func(_ *lanes.Kernel, dst, src lanes.Ptr) {
			xs := make([]i32, n)
			for j, x := range src.LoadInterleaved(n) {
				xs[n-1-j] = x
			}
			dst.StoreInterleaved(xs...)
		}, func(dst, src []byte) {
			for j := range n {
				copy(dst[4*(n-1-j):], src[4*j:][:4])
			}
		}})
	}
	// Each side of a scatter is checked against a move that has a pitch.
	backwards := func(k *lanes.Kernel) lanes.Ptr {
		offsets := make([]int, k.Lanes())
		for i := range offsets {
			offsets[i] = -16 * i
		}
		return k.Table(offsets)
	}
	all = append(all, move{"load scattered", 16, 16, func(k *lanes.Kernel, dst, src lanes.Ptr) {
		last := 16 * (k.Lanes() - 1)
		dst.Plus(last).StorePitched(k.Scalar(-16), src.Plus(last).LoadScattered(backwards(k)))
	}, resize}, move{"store scattered", 16, 16, func(k *lanes.Kernel, dst, src lanes.Ptr) {
		last := 16 * (k.Lanes() - 1)
		dst.Plus(last).StoreScattered(backwards(k), src.Plus(last).LoadPitched(k.Scalar(-16)))
	}, resize})
	return append(all, move{"gather backwards", 4, 4, func(k *lanes.Kernel, dst, src lanes.Ptr) {
		dst.Store(src.Plus(400).Gather(k.LaneIndex().Sub(k.Int(100))))
	}, resize})
}()
