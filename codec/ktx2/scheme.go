package ktx2

// Supercompressed reports whether the file's levels are compressed as a whole, as [Options.Zstd] does.
func (k *Reader) Supercompressed() bool { return k.levels.scheme != schemeNone }
