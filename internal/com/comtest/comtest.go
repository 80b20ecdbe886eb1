// Package comtest lets a test watch and disturb real COM objects.
package comtest

import (
	"unsafe"

	"github.com/texkiln/texkiln/internal/com"
)

// References returns an object's reference count.
func References(object unsafe.Pointer) int { return (*com.Object)(object).AddRef().Release() }
