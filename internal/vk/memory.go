package vk

import "math/bits"

// A Purpose is a way of using memory.
type Purpose int

// The purposes, and their number.
const (
	ForDevice   Purpose = iota // only the GPU touches it
	ForDynamic                 // the CPU writes it and shaders read it
	ForUpload                  // the CPU writes it and the GPU copies it
	ForReadBack                // the CPU reads it
	Purposes
)

const (
	local    = MemoryPropertyDeviceLocal
	visible  = MemoryPropertyHostVisible
	coherent = MemoryPropertyHostCoherent
	cached   = MemoryPropertyHostCached
)

// wishes gives the properties that each purpose needs, the one that it most wants or
// shuns, and those that it would rather have or not have. Uploads shun device-local
// memory because the part that the CPU can see is often only 256 MiB.
var wishes = [Purposes]struct{ needs, wants, shuns, likes, dislikes uint32 }{
	ForDevice:   {wants: local, dislikes: visible},
	ForDynamic:  {needs: visible | coherent, wants: local, dislikes: cached},
	ForUpload:   {needs: visible | coherent, shuns: local, dislikes: cached},
	ForReadBack: {needs: visible, wants: cached, likes: coherent, dislikes: local},
}

// Ordinary reports whether memory with some properties is not lazily allocated, protected or a vendor's own.
func Ordinary(properties uint32) bool { return properties&^(local|visible|coherent|cached) == 0 }

// Fits reports whether memory with some properties can serve the purpose.
func (p Purpose) Fits(properties uint32) bool {
	return wishes[p].needs&^properties == 0 && Ordinary(properties)
}

// Score is greater for memory that serves the purpose better.
func (p Purpose) Score(properties uint32) int {
	w := wishes[p]
	has := func(some uint32) int { return bits.OnesCount32(properties & some) }
	return 4*(has(w.wants)-has(w.shuns)) + has(w.likes) - has(w.dislikes)
}
