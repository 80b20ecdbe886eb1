//go:build (amd64 || arm64) && !novulkan

package vk

import (
	"fmt"

	"golang.org/x/sys/windows"
)

func openLoader() (uintptr, error) {
	// Beside the program or in System32, and never in the working folder.
	library, err := windows.LoadLibraryEx("vulkan-1.dll", 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return 0, fmt.Errorf("vulkan-1.dll: %w", err)
	}
	return windows.GetProcAddress(library, "vkGetInstanceProcAddr")
}
