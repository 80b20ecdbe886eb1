// Package cache keeps finished outputs in a folder, under a hash of all that went into them. Any number of processes
// and machines may share one.
//
// An entry is the file v1/KE/KEY, where v1 is the version of this format. The key is the BLAKE3 hash of the program,
// the recipe, and each input's name and hash.
//
//	Part    Holds
//	Output  Its bytes
//	Note    JSON with the result's description, kind and warnings, for the same program to read
//	Length  That of the note, in 4 bytes, little-endian
//	Check   The BLAKE3 hash of the key and of all the above
package cache
