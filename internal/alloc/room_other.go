//go:build !unix && !windows

package alloc

// WebAssembly cannot ask for memory without keeping it, so only its 4 GiB of addresses are checked.
const headroom = 32 << 20

const askEvery = 16 << 20

func canMap(n int) bool {
	used, idle := heapSize()
	return used+idle+int64(n) < 1<<32
}

func canReuse(int) bool { return true }
