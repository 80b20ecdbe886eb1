package texture

// A FormatError is the [ErrUnsupported] of a file that is in a pixel format which texkiln lacks.
type FormatError struct {
	// Format is its usual name, such as "ATC".
	Format string
	// Desc is the rest of what the header says. Its own Format is unknown.
	Desc Desc
	// File is the kind of file, such as "DDS", if package codec opened it.
	File string
}

func (e *FormatError) Error() string {
	return "the texels are in " + e.Format + ", which is not supported"
}

// Unwrap returns [ErrUnsupported].
func (e *FormatError) Unwrap() error { return ErrUnsupported }

// Summary is like [Desc.String], with the name of the format.
func (e *FormatError) Summary() string { return e.Desc.summary(e.Format) }
