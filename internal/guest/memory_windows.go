package guest

// #include "private.h"
import "C"

import (
	"math/bits"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
	"unsafe"
)

// Go keeps the memory that it has used, for minutes. A program that is loading a level
// gains by that, so a little is kept until the calls pause. More goes back at once.
const (
	keptBetweenCalls = 32 << 20
	keptWhenIdle     = 4 << 20
	idleAfter        = 500 * time.Millisecond
)

// Each thread takes addresses for its stack and its strips, and a 32-bit program has few.
func init() {
	const mostThreads = 8
	if bits.UintSize == 32 && runtime.GOMAXPROCS(0) > mostThreads {
		runtime.GOMAXPROCS(mostThreads)
	}
}

var (
	calls    atomic.Int32 // those under way
	called   atomic.Bool  // since the timer was set
	watching atomic.Bool  // the timer is set
)

func newPages() *atomic.Int32 { return (*atomic.Int32)(unsafe.Pointer(&C.guest_new_pages)) }

func endCall() {
	called.Store(true)
	if calls.Add(-1) > 0 {
		return
	}
	switch held := int64(newPages().Load()) * 4096; {
	case held > keptBetweenCalls:
		giveBack()
	case held > keptWhenIdle && !watching.Swap(true):
		watch()
	}
}

func watch() {
	called.Store(false)
	time.AfterFunc(idleAfter, func() {
		if called.Load() || calls.Load() > 0 {
			watch()
			return
		}
		watching.Store(false)
		giveBack()
	})
}

func giveBack() {
	newPages().Store(0)
	runtime.GC() // it takes two collections to empty the pools
	debug.FreeOSMemory()
}
