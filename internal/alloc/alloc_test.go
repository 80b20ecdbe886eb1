package alloc

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"sync/atomic"
	"testing"
)

func TestNoSystemHasRoomForItsWholeAddressSpace(t *testing.T) {
	// The largest request may fit a 32-bit program, which can have 4 GiB of addresses.
	for _, n := range []int64{1 << 47, largest + 1, math.MaxInt64, -1} {
		_, dirtyErr := Dirty(n)
		_, zeroedErr := Zeroed(n)
		for _, err := range []error{dirtyErr, zeroedErr, Check(n)} {
			if !errors.Is(err, ErrOutOfMemory) {
				t.Errorf("%d bytes: %v", n, err)
			}
		}
	}
	if b, err := Zeroed(2 * askEvery); err != nil || len(b) != 2*askEvery {
		t.Errorf("after the refusals, got %d bytes and %v", len(b), err)
	}
}

func TestARefusalFailsNoOtherRequest(t *testing.T) {
	if bits.UintSize == 32 {
		t.Skip("the largest request may fit")
	}
	var done atomic.Bool
	go func() {
		for range 20 {
			_ = Check(int64(largest))
		}
		done.Store(true)
	}()
	var failure error
	for !done.Load() {
		failure = cmp.Or(failure, Check(askEvery))
	}
	if failure != nil {
		t.Error(failure)
	}
	if n := unasked.Load(); n < 0 {
		t.Errorf("the next %d bytes would go unchecked", -n)
	}
}
