package d3d11

import "sync"

// The sizes that govern constant buffers.
const (
	ConstantSize        = 16   // the bytes in a constant, or register
	MaxConstants        = 4096 // the constants that a shader can see in one slot
	ConstantBufferSlots = 14   // in one stage
)

// A Window is the part of a constant buffer that a shader sees. It may reach past
// the end of the buffer, or lie wholly beyond it; those constants read as zero.
type Window struct {
	Buffer                      *Buffer // nil in an empty slot
	FirstConstant, NumConstants uint32
}

// ConstantWindow checks one range as *SetConstantBuffers1 does: first and count
// are in constants and multiples of 16, and count is at most [MaxConstants].
func ConstantWindow(b *Buffer, first, count uint32) (Window, error) {
	switch {
	case first%16 != 0:
		return Window{}, invalid("FirstConstant %d is not a multiple of 16", first)
	case count%16 != 0 || count > MaxConstants:
		return Window{}, invalid("NumConstants %d is not a multiple of 16 from 0 to %d", count, MaxConstants)
	case b == nil:
		return Window{NumConstants: MaxConstants}, nil
	case b.desc.BindFlags&BindConstantBuffer == 0:
		return Window{}, invalid("a buffer with BindFlags %v cannot be bound as a constant buffer", b.desc.BindFlags)
	case b.Resource() == nil:
		return Window{}, invalid("the buffer is released")
	case (first != 0 || count != MaxConstants) && !b.device.features.ConstantBufferOffsetting:
		return Window{}, b.device.noOffsetting()
	}
	return Window{b, first, count}, nil
}

func (d *Device) noOffsetting() error {
	return invalid("a range of a constant buffer needs ConstantBufferOffsetting, which this device lacks on runtime %v", d.runtime)
}

// Bytes returns the part of the buffer that the window covers, for an API that
// binds ranges in bytes. Both are 0 if there is none.
func (w Window) Bytes() (offset, size uint32) {
	if w.Buffer == nil {
		return 0, 0
	}
	total := w.Buffer.desc.ByteWidth / ConstantSize
	if w.FirstConstant >= total || w.NumConstants == 0 {
		return 0, 0
	}
	return w.FirstConstant * ConstantSize, min(w.NumConstants, total-w.FirstConstant) * ConstantSize
}

// Read fills dst with what a shader would read from constant 0 on. This is how a
// window is emulated on hardware that has only constant registers: pass dst to
// SetVertexShaderConstantF or SetPixelShaderConstantF.
func (w Window) Read(dst []byte) error {
	offset, size := w.Bytes()
	n := min(uint64(size), uint64(len(dst)))
	clear(dst[n:])
	if w.Buffer == nil {
		return nil
	}
	return w.Buffer.Read(offset, dst[:n])
}

// A Stage keeps the constant buffer slots of one shader stage, for a renderer on
// an API that has none. It binds nothing itself.
type Stage struct {
	device *Device
	mu     sync.Mutex
	slots  [ConstantBufferSlots]Window
}

// NewStage returns a stage whose slots are empty.
func (d *Device) NewStage() *Stage {
	s := &Stage{device: d}
	for i := range s.slots {
		s.slots[i].NumConstants = MaxConstants
	}
	return s
}

// SetConstantBuffers1 puts buffers in the slots from start on; nil empties a slot.
// With nil first and count it is SetConstantBuffers, which shows the start of
// each buffer. If any entry is wrong, no slot changes.
func (s *Stage) SetConstantBuffers1(start int, buffers []*Buffer, first, count []uint32) error {
	ranged := first != nil || count != nil
	switch n := len(buffers); {
	case start < 0 || start > ConstantBufferSlots-n:
		return invalid("%d buffers from slot %d do not fit the %d slots", n, start, ConstantBufferSlots)
	case ranged && (len(first) != n || len(count) != n):
		return invalid("%d buffers need as many FirstConstant and NumConstants values, or neither, not %d and %d", n, len(first), len(count))
	case ranged && !s.device.features.ConstantBufferOffsetting:
		return s.device.noOffsetting()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	slots := s.slots
	for i, b := range buffers {
		if b != nil && b.device != s.device {
			return invalid("the buffer for slot %d belongs to another device", start+i)
		}
		w := Window{NumConstants: MaxConstants}
		if ranged {
			w.FirstConstant, w.NumConstants = first[i], count[i]
		}
		var err error
		if slots[start+i], err = ConstantWindow(b, w.FirstConstant, w.NumConstants); err != nil {
			return err
		}
	}
	s.slots = slots
	return nil
}

// GetConstantBuffers1 returns every slot as it was set.
func (s *Stage) GetConstantBuffers1() [ConstantBufferSlots]Window {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.slots
}
