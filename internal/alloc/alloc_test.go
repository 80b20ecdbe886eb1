package alloc

import (
	"cmp"
	"context"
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

func TestAScopeHoldsOnlyItsLargeSlices(t *testing.T) {
	scope := &Scope{Context: t.Context()}
	inner, cancel := context.WithCancel(scope)
	defer cancel()
	for _, n := range []int64{LeastMapped - 1, LeastMapped} {
		b, err := DirtyIn(inner, n)
		if err != nil || int64(len(b)) != n {
			t.Fatalf("%d bytes: got %d and %v", n, len(b), err)
		}
		b[0], b[n-1] = 1, 1
	}
	if _, err := DirtyIn(inner, math.MaxInt64); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("the largest size gives %v", err)
	}
	if len(scope.mapped) != 1 || len(scope.mapped[0]) != LeastMapped {
		t.Errorf("the scope holds %d slices, want the large one", len(scope.mapped))
	}
	scope.Close()
}
