package d3d11

import (
	"math"
	"reflect"
	"unsafe"
)

// CreateBufferFrom is [Device.CreateBuffer] on the bytes of a slice, with no copy
// on the way. A ByteWidth of 0 means all of them, and a StructureByteStride of 0
// the size of T.
func CreateBufferFrom[T any](d *Device, desc BufferDesc, elements []T) (*Buffer, error) {
	data, err := Bytes(elements)
	if err != nil {
		return nil, err
	}
	if desc.ByteWidth == 0 {
		if uint64(len(data)) > math.MaxUint32 {
			return nil, invalid("%d bytes is more than a ByteWidth can hold", len(data))
		}
		desc.ByteWidth = uint32(len(data))
	}
	if desc.StructureByteStride == 0 && len(elements) != 0 {
		desc.StructureByteStride = uint32(len(data) / len(elements))
	}
	return d.CreateBuffer(desc, data)
}

// Bytes returns the memory of a slice, not a copy. T must be made only of numbers
// of a fixed size: pointers mean nothing to a GPU, and int differs by machine.
func Bytes[T any](elements []T) ([]byte, error) {
	t := reflect.TypeFor[T]()
	if part := unfit(t); part != nil {
		return nil, invalid("%v cannot go in a buffer, because %v is not a number of a fixed size", t, part)
	}
	return memoryOf(elements), nil
}

// unfit returns a type within t that a GPU cannot read, or nil.
func unfit(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64,
		reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return nil
	case reflect.Array:
		return unfit(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if part := unfit(t.Field(i).Type); part != nil {
				return part
			}
		}
		return nil
	}
	return t
}

func memoryOf[T any](elements []T) []byte {
	first := unsafe.SliceData(elements)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(len(elements))*unsafe.Sizeof(*first))
}

func memoryAt[T any](v *T) []byte { return memoryOf(unsafe.Slice(v, 1)) }
