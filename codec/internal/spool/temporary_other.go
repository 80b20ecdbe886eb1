//go:build !windows

package spool

import (
	"errors"
	"os"
)

// createTemporary returns a file that has no name, so that not even a kill leaves it behind.
func createTemporary() (*os.File, error) {
	file, err := os.CreateTemp("", "texkiln-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
