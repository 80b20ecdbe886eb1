package vulkan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

// An Adapter is a physical device.
type Adapter struct {
	Index      int
	Name       string
	Kind       string // "discrete", "integrated", "virtual", "software" or "other"
	APIVersion string
	Memory     uint64 // the bytes in its largest device-local heap
}

const softwareDevice = 4 // VK_PHYSICAL_DEVICE_TYPE_CPU

// Adapters lists the adapters, in the loader's order. With no loader, driver or
// GPU, the error is [gpu.ErrNotAvailable] and says which.
func Adapters() ([]Adapter, error) {
	driver, err := vk.NewDriver(nil)
	if err != nil {
		return nil, err
	}
	defer driver.Close()
	adapters, _, err := listAdapters(driver)
	return adapters, err
}

func listAdapters(driver *vk.Driver) ([]Adapter, []vk.PhysicalDevice, error) {
	kinds := [...]string{"other", "integrated", "discrete", "virtual", "software"} // by VkPhysicalDeviceType
	handles, err := driver.Adapters()
	if err != nil {
		return nil, nil, err
	}
	adapters := make([]Adapter, len(handles))
	for i, handle := range handles {
		var p vk.PhysicalDeviceProperties
		var memory vk.PhysicalDeviceMemoryProperties
		driver.GetPhysicalDeviceProperties(handle, &p)
		driver.GetPhysicalDeviceMemoryProperties(handle, &memory)
		a := Adapter{Index: i, Name: vk.GoString(&p.DeviceName[0]), Kind: kinds[0], APIVersion: vk.Version(p.ApiVersion)}
		if p.DeviceType < uint32(len(kinds)) {
			a.Kind = kinds[p.DeviceType]
		}
		for _, heap := range memory.MemoryHeaps[:memory.MemoryHeapCount] {
			if heap.Flags&vk.MemoryHeapDeviceLocal != 0 {
				a.Memory = max(a.Memory, heap.Size)
			}
		}
		adapters[i] = a
	}
	return adapters, handles, nil
}

// choose returns the most capable of the adapters that a name or index matches.
func choose(adapters []Adapter, want string) (Adapter, error) {
	index, err := strconv.Atoi(want)
	byIndex := err == nil && index >= 0 && index < 100 // A larger number is a model, such as 4090.
	var matches []Adapter
	var names []string
	for _, a := range adapters {
		if byIndex && a.Index == index || !byIndex && strings.Contains(strings.ToLower(a.Name), strings.ToLower(want)) {
			matches = append(matches, a)
		}
		names = append(names, strconv.Itoa(a.Index)+": "+a.Name)
	}
	if matches == nil {
		return Adapter{}, gpu.ErrNotAvailable.Errorf("no Vulkan adapter matches %q; there are %s", want, strings.Join(names, ", "))
	}
	rank := []string{"software", "other", "virtual", "integrated", "discrete"}
	return slices.MaxFunc(matches, func(a, b Adapter) int {
		return cmp.Compare(slices.Index(rank, a.Kind), slices.Index(rank, b.Kind))
	}), nil
}

// Options say which device [Open] makes.
type Options struct {
	// Adapter is an [Adapter.Index] or a part of a name. Empty means a discrete GPU
	// if there is one, and a software one last.
	Adapter string
	// Validation, if not nil, turns the Khronos validation layer on and gets its
	// messages. It must not call the device.
	Validation func(message string)
	// NoTransferQueue has the graphics queue do all copies, even if the adapter has a queue for them.
	NoTransferQueue bool
}

// Open makes an instance and a device, which Close destroys.
func Open(opts Options) (device *Device, err error) {
	driver, err := vk.NewDriver(opts.Validation)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			driver.Close()
		}
	}()
	adapters, handles, err := listAdapters(driver)
	if err != nil {
		return nil, err
	}
	adapter, err := choose(adapters, opts.Adapter)
	if err != nil {
		return nil, err
	}
	logical, err := driver.NewLogical(handles[adapter.Index])
	if err != nil {
		return nil, err
	}
	if opts.NoTransferQueue {
		logical.TransferQueue = 0
	}
	device, err = Adopt(Handles{
		Instance: uintptr(driver.Instance), PhysicalDevice: uintptr(handles[adapter.Index]),
		Device: uintptr(logical.Device), Queue: uintptr(logical.Queue), QueueFamily: logical.QueueFamily,
		TransferQueue: uintptr(logical.TransferQueue), TransferQueueFamily: logical.TransferQueueFamily,
		ImageCubeArray: logical.ImageCubeArray, NoSwizzle: logical.NoSwizzle, ASTCHDR: logical.ASTCHDR,
	})
	if err != nil {
		driver.DestroyDevice(logical.Device)
		return nil, err
	}
	device.driver = driver
	return device, nil
}

// Handles are a device of Vulkan 1.0 or later, and a queue on it.
type Handles struct {
	Instance, PhysicalDevice, Device uintptr
	// Queue must be able to do graphics, and be the one that uses the resources.
	Queue       uintptr
	QueueFamily uint32
	// QueueLock is held around each vkQueueSubmit, which any call on the device or a
	// resource may make. Hold it whenever you use the queue, and never while you call
	// this package. It may be nil if the two never happen at once.
	QueueLock sync.Locker
	// TransferQueue, if not zero, is another queue, which fills new textures and large buffers while
	// Queue draws. It is best of a family that only does transfers. Its lock is as QueueLock,
	// and may be nil if you never use the queue yourself.
	TransferQueue       uintptr
	TransferQueueFamily uint32
	TransferQueueLock   sync.Locker
	// GetInstanceProcAddr is needed only if the instance is not from the system's loader.
	GetInstanceProcAddr uintptr

	// ImageCubeArray says that the feature of that name is enabled.
	ImageCubeArray bool
	// ASTCHDR says that the feature textureCompressionASTC_HDR is enabled.
	ASTCHDR bool
	// NoSwizzle says that VK_KHR_portability_subset is enabled without
	// imageViewFormatSwizzle. That leaves out the formats that need one.
	NoSwizzle bool
}

// Adopt makes resources on the caller's device, which must stay alive until Close.
func Adopt(h Handles) (*Device, error) {
	if h.Instance == 0 || h.PhysicalDevice == 0 || h.Device == 0 || h.Queue == 0 {
		return nil, gpu.ErrInvalidCall.Errorf("adopting a device needs its Instance, PhysicalDevice, Device and Queue")
	}
	commands, err := vk.Load(h.GetInstanceProcAddr, vk.Instance(h.Instance))
	if err != nil {
		return nil, err
	}
	if h.QueueLock == nil {
		h.QueueLock = new(sync.Mutex)
	}
	physical := vk.PhysicalDevice(h.PhysicalDevice)
	families := commands.QueueFamilies(physical)
	if h.QueueFamily >= uint32(len(families)) || families[h.QueueFamily].QueueFlags&vk.QueueGraphics == 0 {
		return nil, gpu.ErrInvalidCall.Errorf("queue family %d cannot do graphics", h.QueueFamily)
	}
	d := &Device{
		vk: commands, handles: h, handle: vk.Device(h.Device),
		images: map[*image]struct{}{}, renamed: map[*buffer]struct{}{}, imageTypes: map[uint32][]*memoryType{},
		loading: ring{most: loadChunks}, writing: ring{most: writeChunks}, frame: 1, epoch: 1,
	}
	d.changed.L = &d.mu
	d.kinds.Store(&map[kindKey]*imageKind{})

	var properties vk.PhysicalDeviceProperties
	var memory vk.PhysicalDeviceMemoryProperties
	commands.GetPhysicalDeviceProperties(physical, &properties)
	commands.GetPhysicalDeviceMemoryProperties(physical, &memory)
	d.name, d.limits, d.types = vk.GoString(&properties.DeviceName[0]), properties.Limits, memoryTypes(&memory)

	if properties.DeviceType == softwareDevice {
		d.loading.ahead = softwareAhead
	}

	// Every buffer with the same usage may have the same memory types.
	buffer, needs, err := d.newVkBuffer(1, false)
	if err != nil {
		return nil, err
	}
	commands.DestroyBuffer(d.handle, buffer)
	d.bufferTypes = needs.MemoryTypeBits

	if err := d.start(d, h.Queue, h.QueueFamily, h.QueueLock); err != nil {
		return nil, err
	}
	if d.transfers, err = d.newTransferQueue(families); err != nil {
		d.destroyBatches()
		return nil, err
	}
	return d, nil
}
