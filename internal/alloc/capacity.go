package alloc

import (
	"cmp"
	"math"
	"sync"

	"github.com/pbnjay/memory"
)

// Capacity returns the memory that the process can use without swapping: the least
// of the machine's, of any limit that is set on it, and of what a pointer can reach.
var Capacity = sync.OnceValue(func() int64 {
	const unknown = 4 << 30
	return int64(min(cmp.Or(memory.TotalMemory(), unknown), imposedLimit(), math.MaxInt))
})
