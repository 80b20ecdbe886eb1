package vk

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
)

// A Driver is an instance and its commands.
type Driver struct {
	*Commands
	Instance Instance

	messenger DebugUtilsMessengerEXT
	listener  *func(string)
}

// listeners keeps alive what the validation layer holds pointers to.
var listeners sync.Map

func deliverMessage(_, _ uintptr, data *DebugUtilsMessengerCallbackDataEXT, listener *func(string)) uintptr {
	(*listener)(GoString(data.Message))
	return 0
}

// NewDriver makes an instance. If validation is not nil, it gets the warnings and
// errors of the Khronos validation layer, those about synchronisation included.
func NewDriver(validation func(message string)) (*Driver, error) {
	global, err := Load(0, 0)
	if err != nil {
		return nil, err
	}
	application := ApplicationInfo{EngineName: CString("texkiln"), ApiVersion: 1 << 22}.Typed()
	if global.EnumerateInstanceVersion != nil {
		application.ApiVersion |= 1 << 12
	}
	info := InstanceCreateInfo{ApplicationInfo: application}.Typed()
	var extensions []*byte
	// The loader hides MoltenVK from a program that does not ask for such drivers.
	const portability = "VK_KHR_portability_enumeration"
	if hasExtension(portability, func(n *uint32, first *ExtensionProperties) Result {
		return global.EnumerateInstanceExtensionProperties(nil, n, first)
	}) {
		extensions, info.Flags = append(extensions, CString(portability)), InstanceCreateEnumeratePortabilityKHR
	}
	if validation != nil {
		layer, feature := CString("VK_LAYER_KHRONOS_validation"), uint32(ValidationFeatureEnableSynchronizationValidationEXT)
		info.EnabledLayerCount, info.EnabledLayerNames = 1, &layer
		info.Next = unsafe.Pointer(ValidationFeaturesEXT{EnabledValidationFeatureCount: 1, EnabledValidationFeatures: &feature}.Typed())
		extensions = append(extensions, CString("VK_EXT_debug_utils"), CString("VK_EXT_validation_features"))
	}
	info.EnabledExtensionCount, info.EnabledExtensionNames = uint32(len(extensions)), unsafe.SliceData(extensions)

	d := new(Driver)
	if err := global.CreateInstance(info, &d.Instance).Err("vkCreateInstance"); err != nil {
		return nil, err
	}
	if d.Commands, err = Load(0, d.Instance); err != nil || validation == nil {
		return d, err
	}
	d.listener = &validation
	listeners.Store(d.listener, nil)
	messenger := DebugUtilsMessengerCreateInfoEXT{
		MessageSeverity: DebugUtilsMessageSeverityWarningEXT | DebugUtilsMessageSeverityErrorEXT,
		MessageType:     DebugUtilsMessageTypeValidationEXT,
		UserCallback:    messageCallback(),
		UserData:        unsafe.Pointer(d.listener),
	}
	if err := d.CreateDebugUtilsMessengerEXT(d.Instance, messenger.Typed(), &d.messenger).Err("vkCreateDebugUtilsMessengerEXT"); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func hasExtension(name string, list func(*uint32, *ExtensionProperties) Result) bool {
	extensions, _ := Enumerate(list)
	return slices.ContainsFunc(extensions, func(e ExtensionProperties) bool { return GoString(&e.ExtensionName[0]) == name })
}

// Close destroys the instance. Its devices must be gone.
func (d *Driver) Close() {
	if d.messenger != 0 {
		d.DestroyDebugUtilsMessengerEXT(d.Instance, d.messenger)
	}
	d.DestroyInstance(d.Instance)
	listeners.Delete(d.listener)
}

// Adapters returns the physical devices, of which there is at least one.
func (d *Driver) Adapters() ([]PhysicalDevice, error) {
	adapters, r := Enumerate(func(n *uint32, first *PhysicalDevice) Result {
		return d.EnumeratePhysicalDevices(d.Instance, n, first)
	})
	if r == ErrorInitializationFailed || r >= 0 && len(adapters) == 0 {
		return nil, gpu.ErrNotAvailable.Errorf("no Vulkan driver found a GPU")
	}
	return adapters, r.Err("vkEnumeratePhysicalDevices")
}

// A Logical is a device with one graphics queue, and one for transfers if a family does only those.
type Logical struct {
	Device                           Device
	Queue, TransferQueue             Queue
	QueueFamily, TransferQueueFamily uint32

	ImageCubeArray, NoSwizzle, ASTCHDR bool
}

// NewLogical makes a device, with the features that textures need where it has them.
func (d *Driver) NewLogical(physical PhysicalDevice) (Logical, error) {
	families := d.QueueFamilies(physical)
	family := slices.IndexFunc(families, func(f QueueFamilyProperties) bool { return f.QueueFlags&QueueGraphics != 0 })
	if family < 0 {
		return Logical{}, gpu.ErrNotAvailable.Errorf("the adapter has no graphics queue")
	}
	var has PhysicalDeviceFeatures
	d.GetPhysicalDeviceFeatures(physical, &has)
	l := Logical{QueueFamily: uint32(family), ImageCubeArray: has.ImageCubeArray != 0}
	queues := []DeviceQueueCreateInfo{*DeviceQueueCreateInfo{QueueFamilyIndex: l.QueueFamily, QueueCount: 1, QueuePriorities: new(float32(1))}.Typed()}
	// A family with any other ability, such as decoding video, is not the copy engine.
	transfers := slices.IndexFunc(families, func(f QueueFamilyProperties) bool { return f.QueueFlags&^QueueSparseBinding == QueueTransfer })
	if transfers >= 0 {
		l.TransferQueueFamily, queues = uint32(transfers), append(queues, queues[0])
		queues[1].QueueFamilyIndex = l.TransferQueueFamily
	}
	info := DeviceCreateInfo{
		QueueCreateInfoCount: uint32(len(queues)),
		QueueCreateInfos:     &queues[0],
		EnabledFeatures: &PhysicalDeviceFeatures{
			RobustBufferAccess: has.RobustBufferAccess, ImageCubeArray: has.ImageCubeArray, TextureCompressionBC: has.TextureCompressionBC,
			TextureCompressionETC2: has.TextureCompressionETC2, TextureCompressionASTC_LDR: has.TextureCompressionASTC_LDR,
		},
	}.Typed()

	// enable turns an extension on, if the adapter has it, with those of its features that it has.
	var extensions []*byte
	enable := func(name string, features unsafe.Pointer, next *unsafe.Pointer) bool {
		if d.GetPhysicalDeviceFeatures2 == nil || !hasExtension(name, func(n *uint32, first *ExtensionProperties) Result {
			return d.EnumerateDeviceExtensionProperties(physical, nil, n, first)
		}) {
			return false
		}
		d.GetPhysicalDeviceFeatures2(physical, PhysicalDeviceFeatures2{Next: features}.Typed())
		extensions = append(extensions, CString(name))
		*next, info.Next = info.Next, features
		info.EnabledExtensionCount, info.EnabledExtensionNames = uint32(len(extensions)), &extensions[0]
		return true
	}
	// A driver that is less than Vulkan, as MoltenVK is, must have this extension enabled.
	subset := PhysicalDevicePortabilitySubsetFeaturesKHR{}.Typed()
	l.NoSwizzle = enable("VK_KHR_portability_subset", unsafe.Pointer(subset), &subset.Next) && subset.ImageViewFormatSwizzle == 0
	hdr := PhysicalDeviceTextureCompressionASTCHDRFeatures{}.Typed()
	l.ASTCHDR = enable("VK_EXT_texture_compression_astc_hdr", unsafe.Pointer(hdr), &hdr.Next) && hdr.TextureCompressionASTC_HDR != 0

	if err := d.CreateDevice(physical, info, &l.Device).Err("vkCreateDevice"); err != nil {
		return Logical{}, err
	}
	d.GetDeviceQueue(l.Device, l.QueueFamily, 0, &l.Queue)
	if transfers >= 0 {
		d.GetDeviceQueue(l.Device, l.TransferQueueFamily, 0, &l.TransferQueue)
	}
	return l, nil
}
