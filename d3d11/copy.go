package d3d11

import "fmt"

// A Box is the bytes of a buffer from Left up to, but not including, Right: the
// part of a D3D11_BOX that can vary. Unless Left is below Right it is empty, and
// a call with it does nothing. A nil *Box is the whole buffer.
type Box struct{ Left, Right uint32 }

func (x Box) String() string { return fmt.Sprintf("[%d, %d)", x.Left, x.Right) }

func (x Box) size() uint32 { return x.Right - min(x.Left, x.Right) }

// region resolves a box, and checks that it covers whole elements of the buffer.
func (b *Buffer) region(box *Box, role string) (Box, error) {
	if box == nil {
		return Box{0, b.desc.ByteWidth}, nil
	}
	x, stride := *box, b.desc.StructureByteStride
	switch {
	case x.size() == 0:
		return Box{}, nil
	case x.Right > b.desc.ByteWidth:
		return x, invalid("box %v does not fit the %s's ByteWidth %d", x, role, b.desc.ByteWidth)
	case stride != 0 && (x.Left%stride != 0 || x.Right%stride != 0):
		return x, invalid("box %v splits an element of the %s, whose StructureByteStride is %d", x, role, stride)
	}
	return x, nil
}

// UpdateSubresource replaces a box of a DEFAULT or STAGING buffer with a copy of
// the start of data. A constant buffer takes only a nil box.
func (b *Buffer) UpdateSubresource(box *Box, data []byte) error {
	if box != nil && box.size() != 0 && b.desc.BindFlags&BindConstantBuffer != 0 {
		return invalid("a constant buffer takes no box in UpdateSubresource; use UpdateSubresource1")
	}
	return b.update(box, data)
}

// UpdateSubresource1 is [Buffer.UpdateSubresource] from runtime 11.1. A constant
// buffer takes a box too, on multiples of 16 and with one of the copy flags.
func (b *Buffer) UpdateSubresource1(box *Box, data []byte, flags CopyFlags) error {
	partial := box != nil && box.size() != 0 && b.desc.BindFlags&BindConstantBuffer != 0
	switch {
	case b.device.runtime < Runtime11_1:
		return invalid("UpdateSubresource1 needs runtime 11.1, not %v", b.device.runtime)
	case flags > CopyDiscard:
		return invalid("copy flags %#x are not 0, NO_OVERWRITE or DISCARD", uint32(flags))
	case partial && !b.device.features.ConstantBufferPartialUpdate:
		return invalid("box %v in a constant buffer needs ConstantBufferPartialUpdate, which this device lacks", *box)
	case partial && (box.Left|box.Right)%ConstantSize != 0:
		return invalid("box %v in a constant buffer has an edge that is not a multiple of 16", *box)
	case partial && flags == 0:
		return invalid("box %v in a constant buffer needs the copy flag NO_OVERWRITE or DISCARD", *box)
	}
	return b.update(box, data)
}

func (b *Buffer) update(box *Box, data []byte) error {
	if usage := b.desc.Usage; usage == UsageImmutable || usage == UsageDynamic {
		return invalid("a buffer with Usage %v cannot be updated; only DEFAULT and STAGING can", usage)
	}
	x, err := b.region(box, "buffer")
	if err != nil {
		return err
	}
	if uint64(len(data)) < uint64(x.size()) {
		return invalid("the data has %d bytes, fewer than the %d of box %v", len(data), x.size(), x)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.idle("buffer"); err != nil || x.size() == 0 {
		return err
	}
	return translate(b.resource.Write(x.Left, data[:x.size()]))
}

// CopyResource copies all of another buffer with the same ByteWidth to b.
func (b *Buffer) CopyResource(src *Buffer) error {
	switch {
	case src == b:
		return invalid("CopyResource needs two different buffers")
	case src != nil && src.desc.ByteWidth != b.desc.ByteWidth:
		return invalid("the source's ByteWidth %d differs from the destination's %d", src.desc.ByteWidth, b.desc.ByteWidth)
	}
	return b.CopySubresourceRegion(0, src, nil)
}

// CopySubresourceRegion copies a box of src to b at an offset. From runtime 11.1,
// src may be b, and the two ranges may overlap.
func (b *Buffer) CopySubresourceRegion(offset uint32, src *Buffer, box *Box) error {
	from, err := b.checkCopy(offset, src, box)
	if err != nil {
		return err
	}
	first, second := b, src
	if first.serial > second.serial {
		first, second = second, first
	}
	first.mu.Lock()
	defer first.mu.Unlock()
	if second != first {
		second.mu.Lock()
		defer second.mu.Unlock()
	}
	if err := src.idle("source"); err != nil {
		return err
	}
	if err := b.idle("destination"); err != nil || from.size() == 0 {
		return err
	}
	return translate(b.resource.CopyFrom(offset, src.resource, from.Left, from.size()))
}

func (b *Buffer) checkCopy(offset uint32, src *Buffer, box *Box) (Box, error) {
	if src == nil {
		return Box{}, invalid("the source is nil")
	}
	stride, srcStride := b.desc.StructureByteStride, src.desc.StructureByteStride
	switch {
	case src.device != b.device:
		return Box{}, invalid("the source belongs to another device")
	case b.desc.Usage == UsageImmutable:
		return Box{}, invalid("a buffer with Usage IMMUTABLE cannot be the destination of a copy")
	case src == b && b.device.runtime < Runtime11_1:
		return Box{}, invalid("a copy within one buffer needs runtime 11.1, not %v", b.device.runtime)
	case stride != 0 && srcStride != 0 && stride != srcStride:
		return Box{}, invalid("the source's StructureByteStride %d differs from the destination's %d", srcStride, stride)
	}
	from, err := src.region(box, "source")
	if err != nil || from.size() == 0 {
		return from, err
	}
	if uint64(offset)+uint64(from.size()) > uint64(b.desc.ByteWidth) {
		return from, invalid("%d bytes at offset %d do not fit the destination's ByteWidth %d", from.size(), offset, b.desc.ByteWidth)
	}
	_, err = b.region(&Box{offset, offset + from.size()}, "destination")
	return from, err
}
