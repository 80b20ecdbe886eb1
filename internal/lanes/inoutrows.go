package lanes

// InOutRows is InRows for streams that the kernel changes.
func (k *Kernel) InOutRows(name string, e Element, laneBytes, rows int) []Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, rows: rows, reads: true, writes: true})
}
