// Package filestamp tells, without reading a file, which file it is and whether
// it has changed.
package filestamp

import "time"

// A Stamp is what the system knows of a regular file. Anything else has the zero Stamp.
type Stamp struct {
	Size int64
	// Modified is the time of the last write, which a program can set. Changed is
	// that of the last change of any kind, which it cannot; it is zero where the
	// system keeps none. Both are nanoseconds since 1970.
	Modified, Changed int64
	// Device and Inode identify the file under all its names.
	Device, Inode uint64
}

// IsFile reports whether the stamp is that of a regular file.
func (s Stamp) IsFile() bool { return s != Stamp{} }

// Matches reports whether two stamps are of one file in one state. It ignores
// the device, whose number may differ after a restart or in a container.
func (s Stamp) Matches(other Stamp) bool {
	other.Device = s.Device
	return s.IsFile() && s == other
}

// SettledAt reports whether every write after a moment must change the stamp.
// A file system's clock moves in ticks, and two writes in one tick look alike.
func (s Stamp) SettledAt(now time.Time) bool {
	age := func(t int64) time.Duration { return now.Sub(time.Unix(0, t)) }
	// An archive can give a file a time of writing that lies in the future.
	return age(s.Changed) > tick(s.Changed) && age(s.Modified).Abs() > tick(s.Modified)
}

// tick bounds the step of the clock that gave a time. FAT counts in two seconds,
// and Windows, the slowest of the rest, in sixteen milliseconds.
func tick(t int64) time.Duration {
	const fine = 20 * time.Millisecond
	if t%int64(time.Second) == 0 {
		return 2*time.Second + fine
	}
	return fine
}
