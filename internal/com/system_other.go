//go:build !windows

package com

import (
	"errors"
	"runtime"

	"github.com/texkiln/texkiln/gpu"
)

// Available reports why this system has no such API.
func Available(api string) error {
	return gpu.ErrUnsupported.Errorf("%s needs Windows, and this is %s", api, runtime.GOOS)
}

// Proc fails.
func Proc(dll, _ string) (Func, error) { return 0, missing(dll, errors.ErrUnsupported) }

// DesktopWindow returns 0.
func DesktopWindow() uintptr { return 0 }

func invokeWide(uintptr, []uintptr) uintptr { panic("com: a call off Windows") }

// Alloc fails.
func Alloc(int64) ([]byte, error) { return nil, Available("Direct3D") }

// Free does nothing.
func Free([]byte) {}

// OpenDevice has create make a device.
func OpenDevice(_ int, create func() error) error { return create() }
