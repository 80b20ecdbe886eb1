// Package fault tidies errors for those who will name the file themselves.
package fault

import (
	"io/fs"
)

// WithoutPath returns the cause of a failed file operation, without the operation
// and the path. Any other error stays as it is, even one that wraps such a failure.
func WithoutPath(err error) error {
	if e, ok := err.(*fs.PathError); ok { //nolint:errorlint // what wraps one is a cause too
		return e.Err
	}
	return err
}
