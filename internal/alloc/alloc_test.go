package alloc

import (
	"errors"
	"math"
	"testing"
)

func TestNoSystemHasRoomForItsWholeAddressSpace(t *testing.T) {
	for _, n := range []int64{largest, largest + 1, math.MaxInt64, -1} {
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
