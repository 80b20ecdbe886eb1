//go:build (linux || darwin || windows) && !android && !ios && (amd64 || arm64) && !novulkan

package vk

import (
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
)

// arguments are pooled because those of SyscallN escape, which would cost an allocation a call.
var arguments = sync.Pool{New: func() any { return new([10]uintptr) }}

func call(fn uintptr, args ...uintptr) uintptr {
	pooled := arguments.Get().(*[10]uintptr)
	copy(pooled[:len(args)], args)
	r, _, _ := purego.SyscallN(fn, pooled[:len(args)]...)
	arguments.Put(pooled)
	return r
}

var systemLoader = sync.OnceValues(openLoader)

func entryPoint(given uintptr) (uintptr, error) {
	if given != 0 {
		return given, nil
	}
	address, err := systemLoader()
	if err != nil {
		return 0, fmt.Errorf("the Vulkan loader is not installed: %w", err)
	}
	return address, nil
}

// messageCallback is made once, because callbacks are few and never freed.
var messageCallback = sync.OnceValue(func() uintptr { return purego.NewCallback(deliverMessage) })
