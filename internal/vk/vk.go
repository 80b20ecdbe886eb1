// Package vk binds the part of Vulkan that the back end, its tests and the cube
// example use, without cgo.
//
// Names are Vulkan's without their prefixes. A structure's Typed method returns
// a copy with sType filled in. Commands are func values, so the compiler keeps
// whatever their arguments point to on the heap, where it cannot move.
package vk

//go:generate go run ./_generate

import (
	"fmt"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
)

// The special values of Vulkan's integer fields.
const (
	WholeSize          = ^uint64(0)
	QueueFamilyIgnored = ^uint32(0)
)

// A Result is a VkResult.
type Result int32

var failures = [...]struct {
	result Result
	means  gpu.Result
	text   string
}{
	{ErrorOutOfHostMemory, gpu.ErrOutOfMemory, "the system is out of memory: VK_ERROR_OUT_OF_HOST_MEMORY"},
	{ErrorOutOfDeviceMemory, gpu.ErrOutOfVideoMemory, "the device is out of memory: VK_ERROR_OUT_OF_DEVICE_MEMORY"},
	{ErrorMemoryMapFailed, gpu.ErrOutOfMemory, "there is no address space to map into: VK_ERROR_MEMORY_MAP_FAILED"},
	{ErrorTooManyObjects, gpu.ErrOutOfVideoMemory, "the driver has too many objects: VK_ERROR_TOO_MANY_OBJECTS"},
	{ErrorDeviceLost, gpu.ErrDeviceLost, "the device is lost: VK_ERROR_DEVICE_LOST"},
	{ErrorInitializationFailed, gpu.ErrNotAvailable, "the driver could not start: VK_ERROR_INITIALIZATION_FAILED"},
	{ErrorIncompatibleDriver, gpu.ErrNotAvailable, "no Vulkan driver is installed: VK_ERROR_INCOMPATIBLE_DRIVER"},
	{ErrorLayerNotPresent, gpu.ErrNotAvailable, "the validation layer is not installed: VK_ERROR_LAYER_NOT_PRESENT"},
}

// Err returns nil unless the result is a failure of the named command.
func (r Result) Err(command string) error {
	if r >= 0 {
		return nil
	}
	for _, f := range failures {
		if f.result == r {
			return f.means.Errorf("%s in %s", f.text, command)
		}
	}
	return gpu.ErrFail.Errorf("VkResult %d in %s", r, command)
}

// Load returns the commands of an instance, or with none the global ones.
// If getInstanceProcAddr is 0, it is that of the system's loader.
func Load(getInstanceProcAddr uintptr, instance Instance) (*Commands, error) {
	getInstanceProcAddr, err := entryPoint(getInstanceProcAddr)
	if err != nil {
		return nil, gpu.ErrNotAvailable.Errorf("%w", err)
	}
	loader := bind(func(string) uintptr { return getInstanceProcAddr })
	return bind(func(name string) uintptr { return loader.GetInstanceProcAddr(instance, CString(name)) }), nil
}

// Enumerate makes the two calls by which Vulkan fills a list.
func Enumerate[T any](list func(count *uint32, first *T) Result) ([]T, Result) {
	var count uint32
	if r := list(&count, nil); r < 0 || count == 0 {
		return nil, r
	}
	items := make([]T, count)
	r := list(&count, &items[0])
	return items[:count], r
}

// CString returns a copy of s that ends in a zero.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// GoString returns a copy of a string that ends in a zero.
func GoString(s *byte) string {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(s), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(s, n))
}

// Version formats a version of the API.
func Version(v uint32) string { return fmt.Sprintf("%d.%d.%d", v>>22&0x7f, v>>12&0x3ff, v&0xfff) }

// MapBytes maps all of an allocation.
func (c *Commands) MapBytes(device Device, memory DeviceMemory, size uint64) ([]byte, error) {
	var p unsafe.Pointer
	if err := c.MapMemory(device, memory, 0, WholeSize, 0, &p).Err("vkMapMemory"); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), size), nil
}

// ShaderInfo describes a shader module made of SPIR-V.
func ShaderInfo(code []byte) *ShaderModuleCreateInfo {
	words := make([]uint32, len(code)/4) // Vulkan needs them aligned.
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words)), code)
	return ShaderModuleCreateInfo{CodeSize: uintptr(4 * len(words)), Code: &words[0]}.Typed()
}

// QueueFamilies returns the properties of an adapter's queue families.
func (c *Commands) QueueFamilies(physical PhysicalDevice) []QueueFamilyProperties {
	families, _ := Enumerate(func(n *uint32, first *QueueFamilyProperties) Result {
		c.GetPhysicalDeviceQueueFamilyProperties(physical, n, first)
		return Success
	})
	return families
}
