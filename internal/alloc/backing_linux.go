package alloc

import (
	"math"
	"sync"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// backing returns the most that the process can ever hold: the memory of the
// machine or of its container, and the swap. Linux promises more, and then kills.
var backing = sync.OnceValue(func() int64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxInt64
	}
	memory := uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // narrower on 32-bit systems
	memory = min(memory, containerLimit())
	return int64(memory + uint64(info.Totalswap)*uint64(info.Unit)) //nolint:unconvert // the same
})

// imposedLimit returns the lower of the limits of the container and of ulimit -v.
func imposedLimit() uint64 {
	space := syscall.Rlimit{Cur: math.MaxUint64}
	_ = syscall.Getrlimit(syscall.RLIMIT_AS, &space) // a failure leaves no limit
	return min(space.Cur, containerLimit())
}

var containerLimit = sync.OnceValue(func() uint64 {
	if limit, err := memlimit.FromCgroup(); err == nil {
		return limit
	}
	return math.MaxUint64
})
