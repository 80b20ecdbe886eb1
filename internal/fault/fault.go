// Package fault tidies errors for those who will name the file themselves.
package fault

import (
	"errors"
	"io/fs"
)

// WithoutPath returns the cause of a failed file operation, without the operation
// and the path. Any other error stays as it is, even one that wraps such a failure.
func WithoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(e, err) {
		return e.Err
	}
	return err
}
