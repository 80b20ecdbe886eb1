package pixel

// typeless maps each TYPELESS DXGI_FORMAT to its likeliest meaning.
var typeless = [...]Format{
	1: RGBA32F, 5: RGB32F, 9: RGBA16F, 15: RG32F, 23: RGB10A2,
	27: RGBA8, 33: RG16F, 39: R32F, 44: D24S8, 46: D24X8,
	48: RG8, 53: R16F, 60: R8, 70: BC1, 73: BC2, 76: BC3,
	79: BC4, 82: BC5, 90: BGRA8, 92: BGRX8, 94: BC6H, 97: BC7,
}

// FromTypeless returns the likeliest member of the family of a TYPELESS DXGI_FORMAT value, or [Unknown].
func FromTypeless(value uint32) Format {
	if value >= uint32(len(typeless)) {
		return Unknown
	}
	return typeless[value]
}
