//go:build !((linux || darwin || windows) && !android && !ios && (amd64 || arm64) && !novulkan)

package vk

import "errors"

func entryPoint(uintptr) (uintptr, error) {
	return 0, errors.New("this program is built without Vulkan, which needs 64-bit Linux, macOS or Windows and no novulkan tag")
}

// Without an entry point there are no commands, so nothing reaches these.

func call(uintptr, ...uintptr) uintptr { panic("vk: built without Vulkan") }

func messageCallback() uintptr { panic("vk: built without Vulkan") }
